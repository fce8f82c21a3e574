"""Neighbours on each grid, from geometry alone: cells touch when they share a corner."""

from functools import cache


def corners(topology, height, width, r, c):
    if topology == "triangle":
        base, tip = (r + 1, r) if (r + c) % 2 == 0 else (r, r + 1)
        return {(tip, c + 1), (base, c), (base, c + 2)}
    if topology == "hex":
        y, x = 3 * r, 2 * c + r % 2
        return {(y - 2, x), (y + 2, x), (y - 1, x - 1), (y - 1, x + 1), (y + 1, x - 1), (y + 1, x + 1)}
    square = {(r + a, c + b) for a in (0, 1) for b in (0, 1)}
    return {(y % height, x % width) for y, x in square} if topology == "torus" else square


@cache
def touching(topology, height, width, r, c):
    own = corners(topology, height, width, r, c)
    cells = ((a, b) for a in range(height) for b in range(width) if (a, b) != (r, c))
    return [cell for cell in cells if own & corners(topology, height, width, *cell)]


def around(topology):
    """A stand-in for `brute.around`."""
    return lambda rows, r, c: touching(topology, len(rows), len(rows[0]), r, c)
