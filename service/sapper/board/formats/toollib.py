"""The matrices of ms_toollib: a position, or a layout with -1 at each mine."""

from sapper.board.alphabets import ALPHABETS, symbol_of, translate
from sapper.board.contents import Reading, Source
from sapper.board.position import COVERED, FLAG, SAFE
from sapper.board.revealing import hide, layout_shown
from sapper.board.splitting import split_cells
from sapper.errors import InvalidInput


def read(source: Source) -> Reading:
    rows = split_cells(source, always_apart=True)
    position = translate(rows, {**ALPHABETS["ms-toollib"], **source.legend}, "ms-toollib")
    symbols = [symbol_of(cell) for row in rows for cell in row]
    if "-1" not in symbols or "-1" in source.legend:
        return Reading(position, "ms-toollib")
    if {COVERED, FLAG, SAFE} & set(position.codes):
        row, col = divmod(symbols.index("-1"), position.cols)
        raise InvalidInput(
            f"'-1' at row {row}, column {col} is a mine of an ms-toollib layout, but this board has "
            "unopened cells too; say what it means with `legend`"
        )
    return hide(layout_shown(position, source.topology), "ms-toollib")
