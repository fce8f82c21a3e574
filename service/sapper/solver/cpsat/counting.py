"""Exact probabilities: the components' tallies, combined in whole numbers."""

import math
from collections.abc import Iterator
from operator import mul
from typing import NamedTuple

import numpy as np

from sapper.solver.context import Context
from sapper.solver.cpsat.graph import Clash, Graph, listed
from sapper.solver.cpsat.listing import ExactTally, tally
from sapper.solver.cpsat.pace import Pace
from sapper.solver.rules import MAX_EXACT_COUNT, Odds, Puzzle


def count(puzzle: Puzzle, context: Context) -> Odds | None:
    """Each cell's exact chance of a mine, or None when no layout fits. Raises OutOfTime."""
    pace = Pace(context)
    try:
        known, graph = Graph(listed(puzzle.rules, pace), pace).settle()
        components = list(graph.components())
        context.components = len(components)
        tallies = [tally(component, context, pace) for component in components]
    except Clash:
        return None
    free = puzzle.rules.cell_count - len(known) - len(graph.rules_of)
    if puzzle.total is None:
        layouts = math.prod(sum(part.layouts) for part in pace.each(tallies)) << free
        free_chance = puzzle.density
        weights = (_by_density(len(part.layouts), puzzle.density, pace) for part in tallies)
        weighed = zip(tallies, weights, strict=True)
    else:
        spare = puzzle.total - sum(known.values()) - sum(part.fewest for part in tallies)
        product = _multiply(tallies, pace)
        ways, scale = _free_ways(free, spare, len(product.layouts), pace)
        shares = [a * b for a, b in pace.each(zip(product.layouts, ways, strict=True), stride=16)]
        layouts = sum(shares) * scale
        if not layouts:
            return None
        free_chance = _chance(sum(share * (spare - k) for k, share in enumerate(shares)), sum(shares) * free)
        weighed = zip(tallies, _spread(product, ways, pace), strict=False)
    chances = np.full(puzzle.rules.cell_count, free_chance, np.float64)
    chances[list(known)] = list(known.values())
    for part, weight in weighed:
        whole = _dot(part.layouts, weight)
        for cell, mined in pace.each(part.mined.items(), stride=16):
            chances[cell] = _chance(_dot(mined, weight), whole)
    varies = puzzle.total is None and (free > 0 or any(len(part.layouts) > 1 for part in tallies))
    return Odds(chances, layouts if layouts < MAX_EXACT_COUNT else None, math.log10(layouts), varies)


class _Product(NamedTuple):
    """The layouts of some components together, by mines above their fewest."""

    layouts: list[int]
    halves: "tuple[_Product, _Product] | None" = None


def _multiply(tallies: list[ExactTally], pace: Pace) -> _Product:
    if len(tallies) <= 1:
        return _Product(tallies[0].layouts if tallies else [1])
    middle = len(tallies) // 2
    left, right = _multiply(tallies[:middle], pace), _multiply(tallies[middle:], pace)
    padding = [0] * (len(right.layouts) - 1)
    return _Product(_slide(right.layouts[::-1], padding + left.layouts + padding, pace), (left, right))


def _spread(product: _Product, weights: list[int], pace: Pace) -> Iterator[list[int]]:
    """For each component in turn, the weight of everything else, by the mines that the component uses."""
    if product.halves is None:
        yield weights
        return
    left, right = product.halves
    yield from _spread(left, _slide(right.layouts, weights, pace), pace)
    yield from _spread(right, _slide(left.layouts, weights, pace), pace)


def _slide(short: list[int], long: list[int], pace: Pace) -> list[int]:
    shifts = pace.each(range(len(long) - len(short) + 1), stride=1)
    return [_dot(short, long[shift : shift + len(short)]) for shift in shifts]


def _dot(left: list[int], right: list[int]) -> int:
    return sum(map(mul, left, right))


def _free_ways(free: int, spare: int, length: int, pace: Pace) -> tuple[list[int], int]:
    """The ways to put `spare - k` mines in the free cells, over a common factor, and that factor."""
    ways, scale, binomial = [0] * length, 0, 1
    for mines in pace.each(range(min(spare, free) + 1), stride=16):
        if spare - mines < length:
            ways[spare - mines] = binomial
            scale = math.gcd(scale, binomial)
        binomial = binomial * (free - mines) // (mines + 1)
    return [way and way // scale for way in pace.each(ways, stride=16)], scale


def _by_density(length: int, density: float, pace: Pace) -> list[int]:
    mined, whole = density.as_integer_ratio()
    return [mined**k * (whole - mined) ** (length - 1 - k) for k in pace.each(range(length), stride=1)]


def _chance(part: int, whole: int) -> float:
    if part in (0, whole):
        return float(part != 0)
    return min(max(part / whole, math.nextafter(0, 1)), math.nextafter(1, 0))
