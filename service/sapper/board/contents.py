"""What reading a board takes and gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from sapper.board.grid import Topology
from sapper.board.position import Position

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
    topology: Topology | None = None  # only if the input states it
    warnings: tuple[str, ...] = ()
