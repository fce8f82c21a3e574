"""Read a request's body, up to a limit."""

import asyncio
from typing import Final

from fastapi import Request
from starlette.requests import ClientDisconnect

from sapper.errors import BodyTooLarge, InvalidInput, MalformedJson, UploadStalled

MIB: Final = 2**20
MAX_BODY: Final = 8 * MIB
MAX_VALUES: Final = 2**17  # twice the cells of the largest board


async def read_body(request: Request, seconds: float) -> bytes:
    _check_size(int(request.headers.get("content-length", 0)))
    body = bytearray()
    try:
        async with asyncio.timeout(seconds):
            async for chunk in request.stream():
                body += chunk
                _check_size(len(body))
    except TimeoutError:
        raise UploadStalled(f"the body was still incomplete after {seconds:g} s") from None
    except ClientDisconnect:
        raise MalformedJson("the connection closed before the end of the body") from None
    return bytes(body)


def check_value_count(body: bytes) -> None:
    """Parsing holds the GIL, and 8 MiB of tiny values would take seconds and hundreds of megabytes."""
    if sum(map(body.count, b",[{")) > MAX_VALUES:
        raise InvalidInput(f"the body has more than {MAX_VALUES} values (commas and opening brackets)")


def _check_size(size: int) -> None:
    if size > MAX_BODY:
        raise BodyTooLarge(f"the body is larger than the limit of {MAX_BODY // MIB} MiB")
