"""The boards of the minesweepr solver, where any whitespace ends a row."""

from sapper.board.alphabets import ALPHABETS, translate
from sapper.board.contents import Reading, Source
from sapper.board.position import MAX_SIDE
from sapper.errors import BoardTooLarge


def read(source: Source) -> Reading:
    rows = source.rows
    if all(isinstance(row, str) for row in rows):
        rows = " ".join(rows).split(maxsplit=MAX_SIDE)
        if len(rows) > MAX_SIDE:
            raise BoardTooLarge(f"board has too many rows; the limit is {MAX_SIDE}")
    return Reading(translate(rows, {**ALPHABETS["minesweepr"], **source.legend}, "minesweepr"), "minesweepr")
