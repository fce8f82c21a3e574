"""Rules that bound a weighted sum, in whole numbers: rounding them, settling them and splitting them."""

import math
from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from typing import Final, NamedTuple

from sapper.solver.cpsat.graph import Values
from sapper.solver.cpsat.pace import Pace
from sapper.solver.rules import Contradiction

SCALE: Final = 10**6  # real numbers are counted in parts this small
_UNBOUNDED: Final = 1 << 62


class Sum(NamedTuple):
    """The weights of the mined cells add up to between `low` and `high`. No weight is 0."""

    cells: tuple[int, ...]
    weights: tuple[int, ...]
    low: int
    high: int

    def reach(self) -> tuple[int, int]:
        """The least and the most that the weights can add up to."""
        least = sum([weight for weight in self.weights if weight < 0])
        return least, sum(self.weights) - least

    def is_plain(self) -> bool:
        return self.low == self.high and self.weights.count(1) == len(self.weights)


ALWAYS: Final = Sum((), (), 0, 0)
NEVER: Final = Sum((), (), 1, 1)


def plain_sum(cells: Sequence[int], mines: int) -> Sum:
    return NEVER if mines > len(cells) else Sum(tuple(cells), (1,) * len(cells), mines, mines)


def real_sum(
    cells: Sequence[int], weights: Sequence[float], low: float | None, high: float | None
) -> tuple[Sum, bool]:
    """The rule in whole numbers, and whether that took rounding.

    Rounding moves a number by less than one part, and each rounded number widens the range by one.
    So every layout that fitted still fits, and whatever is proved holds for the rule as given.
    """
    numbers = [*weights, low or 0.0, high or 0.0]
    *parts, low_parts, high_parts = wholes = [round(number * SCALE) for number in numbers]
    slack = sum([whole / SCALE != number for whole, number in zip(wholes, numbers, strict=True)])
    return _simplified(
        [(cell, part) for cell, part in zip(cells, parts, strict=True) if part],
        -_UNBOUNDED if low is None else low_parts - slack,
        _UNBOUNDED if high is None else high_parts + slack,
    ), slack > 0


def settle(rules: Sequence[Sum], pace: Pace) -> tuple[Values, list[Sum]]:
    """The cells that single rules force, and the rules left over. Raises Contradiction."""
    known: Values = {}
    left, rules_of = list(rules), memberships(rules, pace)
    waiting, is_waiting = deque(range(len(left))), set(range(len(left)))
    while waiting:
        pace.check()
        is_waiting.remove(r := waiting.popleft())
        rule = left[r] = _given(left[r], known)
        if rule == NEVER:
            raise Contradiction
        least, most = rule.reach()
        for cell, weight in zip(rule.cells, rule.weights, strict=True):
            must_raise = most - abs(weight) < rule.low
            if must_raise or least + abs(weight) > rule.high:
                known[cell] = int(must_raise == (weight > 0))
                woken = [other for other in rules_of[cell] if other not in is_waiting]
                waiting += woken
                is_waiting.update(woken)
    return known, list(dict.fromkeys(rule for rule in left if rule.cells))


def memberships(rules: Sequence[Sum], pace: Pace) -> dict[int, list[int]]:
    """The rules that each cell is in."""
    rules_of = defaultdict(list)
    for r, rule in pace.each(enumerate(rules), stride=16):
        for cell in rule.cells:
            rules_of[cell].append(r)
    return rules_of


class Component(NamedTuple):
    """Connected rules. They number their cells from 0, as places in `cells`."""

    cells: list[int]
    rules: list[Sum]


def split(rules: Sequence[Sum], pace: Pace) -> list[Component]:
    """The components of settled rules, smallest first."""
    rules_of, seen, components = memberships(rules, pace), set(), []
    for first in range(len(rules)):
        if first in seen:
            continue
        seen.add(first)
        found, own = [first], []
        place: dict[int, int] = {}
        for r in pace.each(found, stride=16):
            for cell in rules[r].cells:
                if cell not in place:
                    place[cell] = len(place)
                    fresh = [other for other in rules_of[cell] if other not in seen]
                    seen.update(fresh)
                    found += fresh
            own.append(rules[r]._replace(cells=tuple([place[cell] for cell in rules[r].cells])))
        components.append(Component(list(place), own))
    return sorted(components, key=lambda component: len(component.cells))


def _given(rule: Sum, known: Mapping[int, int]) -> Sum:
    terms = list(zip(rule.cells, rule.weights, strict=True))
    used = sum([weight for cell, weight in terms if known.get(cell)])
    return _simplified([term for term in terms if term[0] not in known], rule.low - used, rule.high - used)


def _simplified(terms: list[tuple[int, int]], low: int, high: int) -> Sum:
    """In lowest terms, with bounds within reach."""
    unit = math.gcd(*[weight for _, weight in terms]) or 1
    rule = Sum(tuple([cell for cell, _ in terms]), tuple([weight // unit for _, weight in terms]), low, high)
    least, most = rule.reach()
    low, high = max(least, -(-low // unit)), min(most, high // unit)
    if low > high:
        return NEVER
    return ALWAYS if (low, high) == (least, most) else rule._replace(low=low, high=high)
