"""What reading a board takes and gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from sapper.board.grid import Topology
from sapper.board.position import Position
from sapper.errors import InvalidInput

Board = (
    str | Sequence[str] | Sequence[Sequence[int | float | str | None]] | Sequence[Sequence[Mapping[str, Any]]]
)
FormatName = Literal[
    "sapper",
    "mine",
    "tatham",
    "puzzlink",
    "discord",
    "objects",
    "minesweepr",
    "ms-toollib",
    "janko",
    "exercism",
    "mbf",
]
Legend = Mapping[str, Literal["covered", "flag", "mine", "safe"] | int]
Layout = NDArray[np.bool_]  # a matrix that is true at each mine


@dataclass(slots=True)
class Reading:
    position: Position  # only what a player sees
    format: FormatName = "sapper"
    layout: Layout | None = None
    mines: int | None = None
    start: tuple[int, int] | None = None  # row, column
    topology: Topology | None = None  # None: square, and not stated in the input
    warnings: tuple[str, ...] = ()


@dataclass(slots=True, frozen=True)
class Source:
    """What a format's reader is given."""

    rows: Sequence[Any]  # all lines of text, or all lists of cells
    legend: Mapping[str, int]  # symbol to code
    topology: Topology
    as_layout: bool

    def lines(self, format: FormatName) -> list[str]:
        if not all(isinstance(row, str) for row in self.rows):
            raise InvalidInput(f"a board in the format {format} is text, not a matrix")
        return [row.strip() for row in self.rows]
