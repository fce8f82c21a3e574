"""The layouts of Exercism's exercise, where a space is a cell."""

from sapper.board.alphabets import ALPHABETS, translate
from sapper.board.contents import Reading, Source
from sapper.board.position import MINE
from sapper.board.revealing import codes_of, hide


def read(source: Source) -> Reading:
    position = translate(source.rows, {**ALPHABETS["exercism"], **source.legend}, "exercism")
    return hide(codes_of(position) == MINE, "exercism")
