"""Read a board in any format."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Final, cast, get_args

import numpy as np

from sapper.board.alphabets import ALPHABETS, read_legend
from sapper.board.contents import Board, FormatName, Layout, Legend, Reading, Source
from sapper.board.formats import (
    discord,
    exercism,
    janko,
    mbf,
    mine,
    minesweepr,
    objects,
    own,
    puzzlink,
    tatham,
    toollib,
)
from sapper.board.grid import Topology
from sapper.board.position import COVERED, FLAG, MAX_SIDE, MINE, Position, check_size
from sapper.board.revealing import codes_of, hide, layout_shown, opening
from sapper.board.text import Page, decode_text, read_page, split_lines
from sapper.errors import InvalidInput

__all__ = [
    "Board",
    "FormatName",
    "Legend",
    "Reading",
    "decode_text",
    "read_board",
    "read_clean",
    "read_layout",
    "read_position",
]

_READERS: Final[dict[FormatName, Callable[[Source], Reading]]] = {
    "sapper": own.read,
    "mine": mine.read,
    "tatham": tatham.read,
    "puzzlink": puzzlink.read,
    "discord": discord.read,
    "objects": objects.read,
    "minesweepr": minesweepr.read,
    "ms-toollib": toollib.read,
    "janko": janko.read,
    "exercism": exercism.read,
}
# How the first line starts, in the formats that identify themselves.
_MARKS: Final[dict[FormatName, re.Pattern[str]]] = {
    "mine": mine.HEADER,
    "tatham": tatham.MARK,
    "puzzlink": puzzlink.MARK,
    "discord": discord.MARK,
}
_UNKNOWN: Final = 255
_CODE_OF_BYTE: Final = bytes(ALPHABETS["sapper"].get(chr(byte), _UNKNOWN) for byte in range(256))
_LONGEST_CLEAN: Final = MAX_SIDE * (MAX_SIDE + 2)


def read_clean(board: Board | bytes) -> Position | None:
    """Bare rows of our own symbols, with no Python loop. None for anything else."""
    rows: Any = board
    if isinstance(board, str) and len(board) <= _LONGEST_CLEAN:
        rows = board.strip("\r\n").splitlines()
    if not isinstance(rows, (list, tuple)) or len(rows) > MAX_SIDE:
        return None
    try:
        (cols,) = set(map(len, rows))
        codes = "".join(rows).encode("ascii").translate(_CODE_OF_BYTE)
    except (TypeError, ValueError):
        return None
    return Position(len(rows), cols, codes) if 0 < cols <= MAX_SIDE and _UNKNOWN not in codes else None


def read_position(board: Board | bytes) -> Position:
    """The cells alone. A total or a grid that the input states needs `read_board`."""
    return read_clean(board) or read_board(board).position


def read_layout(layout: Board | bytes) -> Layout:
    return cast(Layout, read_board(layout, as_layout=True).layout)


def read_board(
    board: Board | bytes,
    format: FormatName | None = None,
    legend: Legend | None = None,
    topology: Topology = "square",
    *,
    as_layout: bool = False,
) -> Reading:
    """Rows, text, a matrix or a file's bytes. With `as_layout`, the reading is sure to have a layout."""
    reading = None
    if format is None and legend is None and (position := read_clean(board)):
        if not as_layout:
            reading = Reading(position)
        elif own.shows_only_mines(position) and "?" not in "".join(cast(Sequence[str], board)):
            reading = hide(codes_of(position) == MINE, "sapper")
    reading = reading or _read_any(board, format, legend, topology, as_layout)
    if topology != "square":
        reading.topology = topology
    return reading


def _read_any(
    board: object, format: FormatName | None, legend: Legend | None, topology: Topology, as_layout: bool
) -> Reading:
    if format is not None and format not in get_args(FormatName):
        raise InvalidInput(f"format must be one of {', '.join(get_args(FormatName))}")
    if legend and format and format not in ALPHABETS:
        raise InvalidInput(f"a legend cannot go with the format {format}")
    if format == "mbf":
        return mbf.read(board)
    symbols = {} if legend is None else read_legend(legend, "triangle")
    board = decode_text(board) if isinstance(board, bytes) else board
    page = Page()
    if isinstance(board, str):
        page = Page(split_lines(board)) if format == "exercism" else read_page(board, symbols)
    rows = page.lines if isinstance(board, str) else _rows(board)
    stated = _stated_topology(page, topology)
    topology = stated or topology
    start = _stated_start(page)
    as_layout = as_layout or start is not None or page.headers.get("kind") == "layout"
    format = format or ("sapper" if legend else _identify(rows))
    reading = _READERS[format](Source(rows, read_legend(legend or {}, topology), topology, as_layout))
    reading.topology, reading.warnings = stated, (*page.warnings, *reading.warnings)
    _take_total(reading, _stated_total(page))
    if as_layout:
        _take_layout(reading, topology)
    if start and reading.start not in (None, start):
        raise InvalidInput("the `# start:` line disagrees with the board's own first probe")
    reading.start = start or reading.start
    if reading.start and reading.layout is not None and set(reading.position.codes) == {COVERED}:
        reading.position = opening(reading.layout, reading.start, topology)
    return reading


def _rows(board: object) -> Sequence[Any]:
    if isinstance(board, np.ndarray) and board.ndim in (1, 2):
        check_size(len(board), board.shape[-1])
        board = board.tolist()
    if not isinstance(board, (list, tuple)):
        raise InvalidInput("board must be a list of rows, or one string with line breaks")
    if len(board) > MAX_SIDE + 1:  # one may be a format's header
        check_size(len(board), 1)
    for r, row in enumerate(board):
        if not isinstance(row, (str, list, tuple)):
            raise InvalidInput(f"board row {r} must be a string or a list of cells")
    return board


def _identify(rows: Sequence[Any]) -> FormatName:
    first = next((row for row in rows if not isinstance(row, str) or row.strip()), "")
    if isinstance(first, str):
        return next((name for name, mark in _MARKS.items() if mark.match(first.strip())), "sapper")
    return "objects" if first and isinstance(first[0], Mapping) else "sapper"


def _stated_topology(page: Page, asked: Topology) -> Topology | None:
    if (stated := page.headers.get("topology")) is None:
        return None
    if stated not in get_args(Topology):
        raise InvalidInput(
            f"`# topology:` must be one of {', '.join(get_args(Topology))}, not {stated[:20]!a}"
        )
    if asked not in ("square", stated):
        raise InvalidInput(f"the board says its topology is {stated}, but topology is {asked}")
    return cast(Topology, stated)


def _stated_start(page: Page) -> tuple[int, int] | None:
    if (stated := page.headers.get("start")) is None:
        return None
    if not (cell := re.fullmatch(r"([0-9]{1,9}) *[,;\t] *([0-9]{1,9})", stated)):
        raise InvalidInput(f"`# start:` must be ROW,COL, not {stated[:20]!a}")
    return int(cell[1]), int(cell[2])


def _stated_total(page: Page) -> int | None:
    if (stated := page.headers.get("mines")) is None:
        return None
    if not re.fullmatch(r"[0-9]{1,9}", stated):
        raise InvalidInput(f"`# mines:` must be a whole number, not {stated[:20]!a}")
    return int(stated)


def _take_total(reading: Reading, total: int | None) -> None:
    if total is not None:
        if reading.mines not in (None, total):
            raise InvalidInput(f"the board gives two totals: {reading.mines} and {total} mines")
        reading.mines = total


def _take_layout(reading: Reading, topology: Topology) -> None:
    """A position is a layout too if it leaves no mine to find."""
    if reading.layout is None:
        position = reading.position
        unopened = np.argwhere(np.isin(codes_of(position), (COVERED, FLAG)))
        if len(unopened) and position.codes.count(MINE) != reading.mines:
            raise InvalidInput(
                f"this board is a position with no layout: row {unopened[0][0]}, column {unopened[0][1]} "
                "may or may not be a mine; a layout is rows of * for a mine and . for a safe cell"
            )
        reading.layout = layout_shown(position, topology)
        reading.position = opening(reading.layout, None, topology)
    _take_total(reading, int(reading.layout.sum()))
