"""Our own symbols, and a legend laid over them."""

from collections.abc import Sequence
from typing import Final

from sapper.board.alphabets import ALPHABETS, TRIANGLE_CLUES, symbol_of, translate, unknown_symbol
from sapper.board.contents import Reading, Source
from sapper.board.layout import layout_rows
from sapper.board.position import COVERED, MINE, Position
from sapper.board.revealing import codes_of, hide, opening
from sapper.board.splitting import split_cells
from sapper.errors import InvalidInput

_Rows = Sequence[Sequence[object]]
_LAYOUT_CODES: Final = bytes([COVERED, MINE])


def read(source: Source) -> Reading:
    rows = split_cells(source)
    alphabet = {**ALPHABETS["sapper"], **(TRIANGLE_CLUES if source.topology == "triangle" else {})}
    _refuse_labels(rows)
    position = translate(rows, alphabet | dict(source.legend), "sapper")
    if isinstance(rows[0], str) and MINE in position.codes and COVERED not in position.codes:
        _refuse_margins(source)
    if source.as_layout and shows_only_mines(position):
        unknown = {symbol for symbol, code in {"?": COVERED, **source.legend}.items() if code == COVERED}
        if not any(symbol_of(cell) in unknown for row in rows for cell in row):
            return hide(codes_of(position) == MINE, "sapper")
    if isinstance(rows[0], str):
        return Reading(position)
    if 9 <= (largest := max(position.codes)) < COVERED and not source.legend:
        # With no cell left for a mine, this number cannot be a clue.
        raise unknown_symbol(str(largest), *divmod(position.codes.index(largest), position.cols), "sapper")
    return Reading(position, warnings=_doubt_empty_edges(rows))


def shows_only_mines(position: Position) -> bool:
    return not position.codes.translate(None, _LAYOUT_CODES)


def _refuse_margins(source: Source) -> None:
    """A rectangle of mines, clues and spaces is more likely Exercism's than indented."""
    lines = [line for line in source.rows if line]
    if " " not in source.legend and len(set(map(len, lines))) == 1 and " " in lines[0]:
        raise unknown_symbol(" ", 0, lines[0].index(" "), "sapper")


def _refuse_labels(rows: _Rows) -> None:
    if len(rows) < 3 or min(map(len, rows)) < 3 or rows[0][0] not in ("", " "):
        return
    for first in (0, 1):
        edges = rows[0][1:], [row[0] for row in rows[1:]]
        if all(cell == str(n) for edge in edges for n, cell in enumerate(edge, first)):
            raise InvalidInput("board row 0 and column 0 look like row and column numbers; remove them")


def _doubt_empty_edges(rows: _Rows) -> tuple[str, ...]:
    """A sheet that writes out its covered cells may have empty ones around it by accident."""
    if not any("." in row or "?" in row for row in rows):
        return ()
    edges = {
        "first row": rows[0],
        "last row": rows[-1],
        "first column": [row[0] for row in rows],
        "last column": [row[-1] for row in rows],
    }
    return tuple(
        f"the {name} is empty and was read as covered cells; remove it if it is not part of the board"
        for name, cells in edges.items()
        if all(cell == "" for cell in cells)
    )


def write(reading: Reading) -> str:
    position, layout, start = reading.position, reading.layout, reading.start
    topology = reading.topology or "square"
    headers: dict[str, object] = {"mines": reading.mines}
    lines = position.lines()
    if layout is not None and position in [opening(layout, probe, topology) for probe in (start, None)]:
        headers = {"start": f"{start[0]},{start[1]}"} if start else {"kind": "layout"}
        lines = layout_rows(layout, position.cols)
    headers["topology"] = None if topology == "square" else topology
    return "\n".join([f"# {name}: {value}" for name, value in headers.items() if value is not None] + lines)
