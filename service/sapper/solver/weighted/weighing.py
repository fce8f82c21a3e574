"""Weigh tallies against each other, the free cells and the total.

This works in logarithms, where nothing underflows, so a weight is zero only when no layout has it.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sapper.solver.cpsat.pace import Pace
from sapper.solver.rules import Contradiction, Floats, Tally


class _Product(NamedTuple):
    """The log of some components' layouts together, by mines above their fewest."""

    layouts: Floats
    halves: "tuple[_Product, _Product] | None" = None


def by_density(tally: Tally, density: float) -> Floats:
    log_odds = math.log(density) - math.log1p(-density)
    return _share_out(tally, np.arange(len(tally.layouts), dtype=np.float64) * log_odds)


def by_total(tallies: Sequence[Tally], free: int, mines: int, pace: Pace) -> tuple[list[Floats], float]:
    """The chances in each component, and in a free cell. Raises Contradiction if the mines never fit."""
    product = _multiply(tallies, pace)
    rest = mines - sum(tally.fewest for tally in tallies) - np.arange(len(product.layouts))
    fits = (rest >= 0) & (rest <= free) & (product.layouts > -math.inf)
    if not fits.any():
        raise Contradiction
    # Only ratios of the binomials matter, and starting from the first one needed keeps their digits.
    steps = np.arange(rest[fits].min(), rest[fits].max())
    binomials = np.append(0.0, np.cumsum(np.log((free - steps) / (steps + 1))))
    ways = np.full(len(rest), -math.inf)
    ways[fits] = binomials[rest[fits] - rest[fits].min()]
    chances = [_share_out(*pair) for pair in zip(tallies, _spread(product, ways, pace), strict=False)]
    mined, clear = np.where(fits, [rest, free - rest], 0.0)
    free_chance = _chances(mined[None], clear[None], product.layouts + ways)[0] if free else 0.0
    return chances, float(free_chance)


def _multiply(tallies: Sequence[Tally], pace: Pace) -> _Product:
    if len(tallies) <= 1:
        return _Product(_log(tallies[0].layouts) if tallies else np.zeros(1))
    middle = len(tallies) // 2
    left, right = _multiply(tallies[:middle], pace), _multiply(tallies[middle:], pace)
    short, long = sorted((left.layouts, right.layouts), key=len)
    layouts = np.full(len(short) + len(long) - 1, -math.inf)
    for k, count in pace.each(enumerate(short), stride=8):
        window = layouts[k : k + len(long)]
        np.logaddexp(window, long + count, out=window)
    return _Product(layouts, (left, right))


def _spread(product: _Product, ways: Floats, pace: Pace) -> Iterator[Floats]:
    """For each component in turn, the weight of everything else, by the mines that the component uses."""
    if product.halves is None:
        yield ways
        return
    for half, sibling in product.halves, product.halves[::-1]:
        outside = np.full(len(half.layouts), -math.inf)
        for k, count in pace.each(enumerate(sibling.layouts), stride=8):
            np.logaddexp(outside, ways[k : k + len(outside)] + count, out=outside)
        yield from _spread(half, outside, pace)


def _share_out(tally: Tally, outside: Floats) -> Floats:
    return _chances(tally.mined, tally.clear, outside)


def _chances(mined: Floats, clear: Floats, outside: Floats) -> Floats:
    """Rounding must not turn a likelihood into a proof."""
    yes, no = (np.logaddexp.reduce(_log(counts) + outside, axis=1) for counts in (mined, clear))
    chances = np.clip(np.exp(-np.logaddexp(0, no - yes)), 1e-300, math.nextafter(1, 0))
    return np.where(yes == -math.inf, 0.0, np.where(no == -math.inf, 1.0, chances))


def _log(counts: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(counts)
