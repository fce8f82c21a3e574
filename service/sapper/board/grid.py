"""Grids. To the rest of sapper a grid is only a table of neighbours."""

from functools import lru_cache
from typing import Final, Literal

import numpy as np
from numpy.typing import NDArray

Topology = Literal["square", "torus", "hex", "triangle"]

_KING: Final = [(r, c) for r in (-1, 0, 1) for c in (-1, 0, 1) if r or c]
_HEX_EVEN_ROW: Final = [(-1, -1), (-1, 0), (0, -1), (0, 1), (1, -1), (1, 0)]
# Three cells meet an upward triangle's tip, and five its base.
_POINTING_UP: Final = [*_KING, (0, -2), (0, 2), (1, -2), (1, 2)]
# The (row, column) steps to the neighbours of even cells, and of odd ones.
_STEPS: Final = {
    "square": (_KING, _KING),
    "torus": (_KING, _KING),
    "hex": (_HEX_EVEN_ROW, [(r, -c) for r, c in _HEX_EVEN_ROW]),
    "triangle": (_POINTING_UP, [(-r, c) for r, c in _POINTING_UP]),
}


@lru_cache(maxsize=16)
def neighbour_table(rows: int, cols: int, topology: Topology = "square") -> NDArray[np.int32]:
    """Row i lists the neighbours of cell i in reading order, then -1 for each one it lacks."""
    cells = np.arange(rows * cols)
    row, col = np.divmod(cells, cols)
    steps = np.array(_STEPS[topology])[(row + col if topology == "triangle" else row) % 2]
    row, col = row[:, None] + steps[..., 0], col[:, None] + steps[..., 1]
    if topology == "torus":
        row, col = row % rows, col % cols
    missing = len(cells)  # sorts last
    inside = (row >= 0) & (row < rows) & (col >= 0) & (col < cols)
    table = np.sort(np.where(inside, row * cols + col, missing))
    # On a torus under three cells across, two steps reach the same cell, or lead back to the start.
    table[:, 1:][table[:, 1:] == table[:, :-1]] = missing
    table[table == cells[:, None]] = missing
    table.sort()
    return np.where(table == missing, -1, table).astype(np.int32)
