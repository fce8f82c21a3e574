"""Grids. To the rest of sapper a grid is only a table of neighbours."""

from functools import lru_cache
from typing import Final, Literal

import numpy as np
from numpy.typing import NDArray

Topology = Literal["square"]

_KING_MOVES: Final = np.array([(r, c) for r in (-1, 0, 1) for c in (-1, 0, 1) if r or c])


@lru_cache(maxsize=16)
def neighbour_table(rows: int, cols: int, topology: Topology = "square") -> NDArray[np.int32]:
    """Row i lists the neighbours of cell i in reading order, then -1 for each one it lacks."""
    cells = rows * cols
    row, col = np.divmod(np.arange(cells)[:, None], cols)
    row, col = row + _KING_MOVES[:, 0], col + _KING_MOVES[:, 1]
    inside = (row >= 0) & (row < rows) & (col >= 0) & (col < cols)
    table = np.sort(np.where(inside, row * cols + col, cells)).astype(np.int32)
    table[table == cells] = -1
    return table
