from itertools import product

import pytest

from sapper.board.grid import neighbour_table
from tests import grids


@pytest.mark.parametrize("topology", ["square", "torus", "hex", "triangle"])
def test_neighbours_are_the_cells_that_share_a_corner(topology):
    for height, width in product([1, 2, 3, 4, 5], [1, 2, 3, 4, 7]):
        for place, listed in enumerate(neighbour_table(height, width, topology).tolist()):
            expected = [
                r * width + c for r, c in grids.touching(topology, height, width, *divmod(place, width))
            ]
            assert listed == expected + [-1] * (len(listed) - len(expected))


def test_a_triangle_has_twelve_neighbours_and_a_hexagon_six():
    assert [(neighbour_table(5, 7, grid)[17] >= 0).sum() for grid in ("triangle", "hex")] == [12, 6]
