"""JSMinesweeper's position files."""

import re
from typing import Final

from sapper.board.alphabets import ALPHABETS, translate
from sapper.board.contents import Reading, Source
from sapper.board.position import check_size
from sapper.board.splitting import trim
from sapper.errors import InvalidInput

HEADER: Final = re.compile(r"([0-9]{1,9})x([0-9]{1,9})x([0-9]{1,9})$")


def read(source: Source) -> Reading:
    first, *lines = trim(source.lines("mine")) or [""]
    if not (header := HEADER.match(first)):
        raise InvalidInput("a board in the format mine starts with a line WIDTHxHEIGHTxMINES")
    cols, rows, mines = map(int, header.groups())
    check_size(rows, cols)
    position = translate(trim(lines), {**ALPHABETS["mine"], **source.legend}, "mine")
    if (position.rows, position.cols) != (rows, cols):
        raise InvalidInput(
            f"the first line says {cols} wide and {rows} high, "
            f"but the board is {position.cols} wide and {position.rows} high"
        )
    return Reading(position, "mine", mines=mines)


def write(reading: Reading) -> str:
    position = reading.position
    if reading.mines is None:
        raise InvalidInput("the format mine needs a total; give `mines`")
    body = "\n".join(position.lines()).replace(".", "H").replace("*", "I")
    return f"{position.cols}x{position.rows}x{reading.mines}\n{body}"
