"""Write a board for another program."""

from typing import Literal

from sapper.board.contents import Reading

WritableFormat = Literal["sapper", "mine", "tatham", "puzzlink", "discord", "mbf"]


def write_board(reading: Reading, to: WritableFormat) -> str:
    if to != "sapper":
        raise NotImplementedError(to)
    return "\n".join(reading.position.lines())
