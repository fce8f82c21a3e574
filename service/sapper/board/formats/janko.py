"""Pencil puzzles as janko.at keeps them."""

import re
from typing import Final

from sapper.board.alphabets import ALPHABETS, translate
from sapper.board.contents import Reading, Source
from sapper.board.position import MAX_SIDE, check_size
from sapper.board.splitting import trim
from sapper.errors import InvalidInput

_HEADER: Final = re.compile(r"([0-9]{1,9})\s++([0-9]{1,9})\s++([0-9]{1,9})")


def read(source: Source) -> Reading:
    first, *lines = trim(source.lines("janko")) or [""]
    if not (header := _HEADER.fullmatch(first)):
        raise InvalidInput("a board in the format janko starts with a line ROWS COLS MINES")
    rows, cols, mines = map(int, header.groups())
    check_size(rows, cols)
    cells = [line.split(maxsplit=MAX_SIDE) for line in trim(lines)]
    position = translate(cells, {**ALPHABETS["janko"], **source.legend}, "janko")
    if (position.rows, position.cols) != (rows, cols):
        raise InvalidInput(
            f"the first line says {rows} rows and {cols} columns, "
            f"but the board has {position.rows} and {position.cols}"
        )
    return Reading(position, "janko", mines=mines)
