"""Read a request's body, up to a limit."""

import asyncio

from fastapi import Request
from starlette.requests import ClientDisconnect

from sapper.errors import BodyTooLarge, MalformedJson, UploadStalled
from sapper.schemas.sizes import MAX_BODY, MIB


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


def _check_size(size: int) -> None:
    if size > MAX_BODY:
        raise BodyTooLarge(f"the body is larger than the limit of {MAX_BODY // MIB} MiB")
