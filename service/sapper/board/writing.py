"""Write a board for another program."""

import re
from typing import Final, Literal

from sapper.board.contents import Reading
from sapper.board.formats import discord, mbf, mine, own, puzzlink, tatham
from sapper.board.position import COVERED, MINE
from sapper.board.reading import read_board
from sapper.board.revealing import check_start, codes_of
from sapper.errors import InvalidInput

WritableFormat = Literal["sapper", "mine", "tatham", "puzzlink", "discord", "mbf"]

_OF_POSITIONS: Final = {"mine": mine.write, "puzzlink": puzzlink.write}
_OF_LAYOUTS: Final = {"tatham": tatham.write, "discord": discord.write, "mbf": mbf.write}
_UNWRITABLE: Final = {"mine": "[^0-8.F*]", "puzzlink": "[^0-8.-]", "discord": "[^0-8.*]"}


def write_board(reading: Reading, to: WritableFormat) -> str:
    """Refuses to change a cell, the total or the grid. `omissions` names the rest that `to` leaves out."""
    if to == "sapper":
        return own.write(reading)
    if to not in _OF_POSITIONS and to not in _OF_LAYOUTS:
        raise InvalidInput(f"to must be one of sapper, {', '.join([*_OF_POSITIONS, *_OF_LAYOUTS])}")
    position, layout = reading.position, reading.layout
    if reading.topology not in (None, "square"):
        raise InvalidInput(f"the format {to} cannot hold a {reading.topology} board; write sapper")
    if to in _UNWRITABLE and (cell := re.search(_UNWRITABLE[to], "".join(position.lines()))):
        row, col = divmod(cell.start(), position.cols)
        raise InvalidInput(f"the format {to} cannot hold the {cell[0]!a} at row {row}, column {col}")
    if to in _OF_POSITIONS:
        if layout is not None and (codes_of(position) == COVERED).all():
            raise InvalidInput(f"the format {to} holds a position, and this layout has no open cell")
        return _OF_POSITIONS[to](reading)
    if layout is None:
        advice = "; read it as a layout if * marks every mine" if MINE in position.codes else ""
        raise InvalidInput(f"the format {to} needs a layout, and this board is only a position{advice}")
    if reading.mines not in (None, layout.sum()):
        raise InvalidInput(f"the total is {reading.mines}, but the layout has {layout.sum()} mines")
    check_start(layout, reading.start)
    return _OF_LAYOUTS[to](reading, layout)


def omissions(reading: Reading, to: WritableFormat) -> list[str]:
    """Warnings that name what `write_board` leaves out, found by reading its text again."""
    again = read_board(write_board(reading, to), to)
    is_played = set(reading.position.codes) != {COVERED}
    lost = {
        "the hidden layout": reading.layout is not None and again.layout is None,
        "the first probe": reading.start != again.start,
        "which cells are open or flagged": is_played and reading.position != again.position,
    }
    return [f"the format {to} leaves out {part}" for part, is_lost in lost.items() if is_lost]
