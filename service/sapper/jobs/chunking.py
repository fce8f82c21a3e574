"""Cut a job into chunks. What a line will cost is unknown, so workers cut further as they find out."""

from collections.abc import Iterable, Iterator
from typing import Final

from sapper.schemas.lines import Line
from sapper.store.job_format import Chunk, pack_chunk

MOST_LINES: Final = 500
MOST_BYTES: Final = 256 * 1024
_FEWEST_CHUNKS: Final = 64  # so that a short job of slow lines reaches many workers at once


def first_chunks(lines: Iterable[Line], count: int) -> Iterator[Chunk]:
    return chunks_of(lines, 0, max(1, min(MOST_LINES, count // _FEWEST_CHUNKS)))


def chunks_of(lines: Iterable[Line], start: int, most_lines: int) -> Iterator[Chunk]:
    gathered: list[Line] = []
    size = 0
    for line in lines:
        gathered.append(line)
        size += len(line.text)
        if len(gathered) == most_lines or size >= MOST_BYTES:
            yield pack_chunk(start, gathered)
            start, gathered, size = start + len(gathered), [], 0
    if gathered:
        yield pack_chunk(start, gathered)
