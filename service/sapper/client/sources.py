"""The forms in which a caller may give the lines of a batch or a job."""

import os
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import IO, Any, Final, cast

from pydantic_core import PydanticSerializationError, to_json

from sapper.errors import InvalidInput
from sapper.schemas.boards import plain_fields
from sapper.schemas.lines import Line, Splitter

AnyLines = str | os.PathLike[str] | bytes | IO[bytes] | IO[str] | Iterable[Mapping[str, Any]]

BLOCK: Final = 2**16


def lines_of(source: AnyLines) -> Iterator[Line]:
    splitter = Splitter()
    for block in blocks_of(source):
        yield from splitter.feed(block)
    yield from splitter.feed(b"", last=True)


def blocks_of(source: AnyLines) -> Iterator[bytes]:
    """The bytes of an NDJSON file, from its path, its content, an open file, or a dictionary a line."""
    if isinstance(source, bytes):
        yield source
    elif isinstance(source, str | os.PathLike):
        try:
            with Path(source).open("rb") as file:
                yield from iter(partial(file.read, BLOCK), b"")
        except OSError as error:
            raise InvalidInput(f"cannot read {os.fspath(source)[:200]}: {error.strerror}") from None
    elif hasattr(source, "read"):
        while block := source.read(BLOCK):
            yield block if isinstance(block, bytes) else block.encode()
    else:
        for number, fields in enumerate(cast(Iterable[object], source), 1):
            yield _written(number, fields)


def _written(number: int, fields: object) -> bytes:
    if not isinstance(fields, Mapping):
        raise InvalidInput(f"line {number} must be a dictionary with op and input")
    fields = dict(fields)
    try:
        if isinstance(fields.get("input"), dict):
            fields["input"] = plain_fields(fields["input"])
        return to_json(fields) + b"\n"
    except (PydanticSerializationError, InvalidInput) as error:
        raise InvalidInput(f"line {number} cannot be written as JSON: {error}") from None
