"""A solver too simple to be wrong, and random small boards to try it on. It shares no code with sapper."""

from fractions import Fraction
from itertools import product


def around(rows, r, c):
    return [
        (r + a, c + b)
        for a, b in product((-1, 0, 1), repeat=2)
        if (a or b) and 0 <= r + a < len(rows) and 0 <= c + b < len(rows[0])
    ]


def find(rows, symbols):
    return [(r, c) for r, row in enumerate(rows) for c, symbol in enumerate(row) if symbol in symbols]


def assignments(cell_count, rules, total=None):
    """Every set of numbered cells that obeys the (cells, need) rules and the total."""
    masks = [(sum(1 << cell for cell in cells), need) for cells, need in rules]
    if total is not None:
        masks.append(((1 << cell_count) - 1, total))
    found = range(1 << cell_count)
    for mask, need in masks:
        found = [bits for bits in found if (bits & mask).bit_count() == need]
    return [frozenset(cell for cell in range(cell_count) if bits >> cell & 1) for bits in found]


def layouts(rows, mines=None, around=around):
    """Every set of (row, col) mines that fits. Flags are opinions."""
    covered, known = find(rows, ".F"), set(find(rows, "*"))
    rules = []
    for r, c in find(rows, "0123456789ABC"):
        near = around(rows, r, c)
        need = int(rows[r][c], 16) - len(known.intersection(near))
        rules.append(([covered.index(cell) for cell in near if cell in covered], need))
    total = None if mines is None else mines - len(known)
    return [
        frozenset(known | {covered[i] for i in found}) for found in assignments(len(covered), rules, total)
    ]


def chances(rows, mines=None, density=Fraction(1, 2), around=around):
    """The exact chance of a mine at each covered cell, or None if no layout fits."""
    odds = Fraction(density) / (1 - Fraction(density)) if mines is None else 1
    weights = {layout: odds ** len(layout) for layout in layouts(rows, mines, around)}
    if not weights:
        return None
    whole = sum(weights.values())
    return {
        cell: Fraction(sum(weight for layout, weight in weights.items() if cell in layout), whole)
        for cell in find(rows, ".F*")
    }


def random_position(rng, most_covered=12, lie=0.0, around=around):
    """(rows, mines) of a small board. With chance `lie`, a clue or the total is made up."""
    height, width = rng.randint(1, 5), rng.randint(2, 6)
    cells = list(product(range(height), range(width)))
    density = rng.uniform(0.1, 0.6)
    mines = {cell for cell in cells if rng.random() < density}
    covered = set(rng.sample(cells, min(len(cells), rng.randint(most_covered // 2, most_covered))))
    grid = [["."] * width for _ in range(height)]
    for r, c in cells:
        if (r, c) in covered:
            grid[r][c] = "F" if rng.random() < 0.05 else "."
        elif (r, c) in mines:
            grid[r][c] = "*"
        else:
            grid[r][c] = "-" if rng.random() < 0.3 else f"{len(mines.intersection(around(grid, r, c))):X}"
    total = len(mines)
    if rng.random() < lie:
        clues = find(grid, "012345678")
        if clues and rng.random() < 0.7:
            r, c = rng.choice(clues)
            grid[r][c] = str(rng.randint(0, 5))
        else:
            total = rng.randint(0, len(cells) + 2)
    return ["".join(row) for row in grid], total


def symmetries(rows):
    """The board under all eight turns and mirrors."""
    for _ in range(4):
        rows = ["".join(column) for column in zip(*reversed(rows), strict=True)]
        yield rows
        yield [row[::-1] for row in rows]
