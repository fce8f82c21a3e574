"""Read a board written in sapper's own symbols."""

from collections.abc import Sequence
from typing import Final

from sapper.board.contents import Board, FormatName, Legend, Reading
from sapper.board.grid import Topology
from sapper.board.layout import read_layout
from sapper.board.position import COVERED, MAX_SIDE, SYMBOLS, Position
from sapper.errors import BoardTooLarge, InvalidInput

__all__ = [
    "Board",
    "FormatName",
    "Legend",
    "Reading",
    "decode_text",
    "read_board",
    "read_layout",
    "read_position",
]

_CODES: Final = {symbol: code for code, symbol in enumerate(SYMBOLS) if symbol not in "ABC"} | {"?": COVERED}
_UNKNOWN: Final = 255
_CODE_OF_BYTE: Final = bytes(_CODES.get(chr(byte), _UNKNOWN) for byte in range(256))
_LEGEND: Final = "use 0-9 for a clue, . or ? for covered, F for a flag, * for a known mine and - for safe"


def decode_text(data: bytes) -> str:
    return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", "replace")


def read_board(
    board: Board | bytes,
    format: FormatName | None = None,
    legend: Legend | None = None,
    topology: Topology = "square",
    *,
    as_layout: bool = False,
) -> Reading:
    board = decode_text(board) if isinstance(board, bytes) else board
    if not as_layout:
        return Reading(read_position(board))
    layout = read_layout(board)  # type: ignore[arg-type]
    return Reading(
        Position(*layout.shape, bytes([COVERED]) * layout.size), layout=layout, mines=int(layout.sum())
    )


def read_position(board: Board) -> Position:
    """Rows of symbols, one string with line breaks, or a matrix in which None is covered."""
    rows = board.strip("\r\n").splitlines() if isinstance(board, str) else board
    if not isinstance(rows, (list, tuple)):
        raise InvalidInput("board must be a list of rows, or one string with line breaks")
    if len(rows) > MAX_SIDE:
        raise BoardTooLarge(f"board has {len(rows)} rows; the limit is {MAX_SIDE}")
    return _read_clean(rows) or _read_cell_by_cell(rows)


def _read_clean(rows: Sequence[str]) -> Position | None:
    """The common case, with no Python loop. None leaves it to the slow reader to find the fault."""
    try:
        (cols,) = set(map(len, rows))
        codes = "".join(rows).encode("ascii").translate(_CODE_OF_BYTE)
    except (TypeError, ValueError):
        return None
    return Position(len(rows), cols, codes) if 0 < cols <= MAX_SIDE and _UNKNOWN not in codes else None


def _read_cell_by_cell(rows: Sequence[object]) -> Position:
    codes = bytearray()
    cols = 0
    for r, row in enumerate(rows):
        if not isinstance(row, (str, list, tuple)):
            raise InvalidInput(f"board row {r} must be a string or a list of cells")
        if len(row) > MAX_SIDE:
            raise BoardTooLarge(f"board row {r} has {len(row)} cells; the limit is {MAX_SIDE}")
        if r and len(row) != cols:
            raise InvalidInput(f"board row {r} has {len(row)} cells, but row 0 has {cols}")
        cols = len(row)
        codes.extend(_code(cell, r, c) for c, cell in enumerate(row))
    if not codes:
        raise InvalidInput("board has no cells")
    return Position(len(rows), cols, bytes(codes))


def _code(cell: object, row: int, col: int) -> int:
    if cell is None:
        return COVERED
    if type(cell) is int and 0 <= cell <= 9:
        return cell
    if isinstance(cell, str) and cell in _CODES:
        return _CODES[cell]
    shown = f"{cell!a:.20}" if isinstance(cell, (str, int, float)) else f"({type(cell).__name__})"
    raise InvalidInput(f"board has an unknown symbol {shown} at row {row}, column {col}; {_LEGEND}")
