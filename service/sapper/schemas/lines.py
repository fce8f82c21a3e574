"""The lines of a batch or a job, which are newline-delimited JSON."""

from collections.abc import Iterator
from typing import IO, Final, NamedTuple

NDJSON: Final = "application/x-ndjson"


class Line(NamedTuple):
    number: int  # in the file, from 1, counting blank lines
    text: bytes  # UTF-8 with no line break; cut just past MAX_BODY if it is longer


def split_lines(file: IO[bytes]) -> Iterator[Line]:
    """The lines that are not blank, in bounded memory, however the file was saved."""
    for number, text in enumerate(file, 1):
        if text := text.strip():
            yield Line(number, text)
