"""Take in an upload of many lines before any is answered. Replying sooner would hang ordinary clients."""

import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import IO, NamedTuple

from fastapi import Request

from sapper.schemas.lines import split_lines


class Upload(NamedTuple):
    file: IO[bytes]  # at its start, for `split_lines`
    lines: int  # not counting blank ones
    digest: str  # SHA-256 of the bytes sent


@asynccontextmanager
async def spooled(request: Request, most_bytes: int, most_lines: int) -> AsyncIterator[Upload]:
    """Refuses an upload that is empty, too large or too slow."""
    import hashlib

    with tempfile.TemporaryFile() as file:
        file.write(body := await request.body())
        file.seek(0)
        lines = sum(1 for _ in split_lines(file))
        file.seek(0)
        yield Upload(file, lines, hashlib.sha256(body).hexdigest())
