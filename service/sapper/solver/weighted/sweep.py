"""Tally a component cell by cell, merging the partial layouts whose partial sums are equal."""

import heapq
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sapper.errors import OutOfTime
from sapper.solver.cpsat.pace import Pace
from sapper.solver.rules import Contradiction, Floats, Ints, Tally
from sapper.solver.weighted.sums import Component, memberships

MAX_STATES: Final = 12_000_000  # in all layers; 8 bytes each
MAX_LAYER: Final = 2_000_000  # numbers in one layer, which also bounds the time between looks at the clock
MAX_VALUES: Final = 16_000_000  # counts held at once
_MOST_LAYOUTS: Final = 1e308
_DEAD: Final = -1

Longs = NDArray[np.int64]


class _Counts(NamedTuple):
    """Partial layouts by state, in a column for each number of mines from `fewest` up."""

    fewest: int
    table: Floats


def sweep(component: Component, pace: Pace) -> Tally:
    """Raises Contradiction when nothing fits, and OutOfTime past the time limit or the memory cap."""
    order = _order(component, pace)
    return _tally(_prune(_build(component, order, pace), pace), order, pace)


def _order(component: Component, pace: Pace) -> list[int]:
    """Finish the started rule with the fewest cells left, heavy cells first, since they rule out most."""
    rules, rules_of = component.rules, memberships(component.rules, pace)
    left = [len(rule.cells) for rule in rules]
    started = [min((size, r) for r, size in enumerate(left))]
    placed: dict[int, None] = {}
    while len(placed) < len(component.cells):
        size, r = heapq.heappop(started)
        if size != left[r]:
            continue
        terms = sorted(zip(rules[r].weights, rules[r].cells, strict=True), key=lambda term: -abs(term[0]))
        for _, cell in pace.each(terms, stride=16):
            if cell not in placed:
                placed[cell] = None
                for other in rules_of[cell]:
                    left[other] -= 1
                    if left[other]:
                        heapq.heappush(started, (left[other], other))
    return list(placed)


def _build(component: Component, order: list[int], pace: Pace) -> list[Ints]:
    """A layer for each cell: [mined, state] is the state that follows. A state is the open rules' sums."""
    rules = component.rules
    terms: list[list[tuple[int, int]]] = [[] for _ in order]
    for r, rule in pace.each(enumerate(rules), stride=16):
        for cell, weight in zip(rule.cells, rule.weights, strict=True):
            terms[cell].append((r, weight))
    low, high, least, most = np.array([(r.low, r.high, *r.reach()) for r in pace.each(rules)], np.int64).T
    column = np.full(len(rules), _DEAD)
    open_rules, states = np.zeros(0, np.int64), np.zeros((1, 0), np.int64)
    layers, state_count = [], 0
    for cell in pace.each(order, stride=1):
        own, weights = np.array(terms[cell], np.int64).T
        open_rules = np.append(open_rules, own[column[own] == _DEAD])
        column[open_rules] = np.arange(len(open_rules))
        least[own] -= np.minimum(weights, 0)
        most[own] -= np.maximum(weights, 0)
        state_count += len(states)
        _insist(len(states) * len(open_rules) <= MAX_LAYER and state_count <= MAX_STATES)

        following = np.zeros((2, len(states), len(open_rules)), np.int64)
        following[:, :, : states.shape[1]] = states
        sums = following[:, :, column[own]]
        sums[1] += weights
        alive = ((sums >= low[own] - most[own]) & (sums <= high[own] - least[own])).all(axis=2)
        if not alive.any():
            raise Contradiction
        # All sums that meet a rule whatever comes next are as good as the lowest of them.
        floor, ceiling = low[own] - least[own], high[own] - most[own]
        following[:, :, column[own]] = np.where((sums >= floor) & (sums <= ceiling), floor, sums)

        stays_open = least[open_rules] < most[open_rules]
        open_rules = open_rules[stays_open]
        children = np.full(alive.shape, _DEAD, np.int32)
        states, children[alive] = _merge(following[alive][:, stays_open])
        layers.append(children)
    return layers


def _merge(rows: Longs) -> tuple[Longs, Longs]:
    """The distinct rows, and where each row went. The hash only sorts: a collision loses a merge."""
    multipliers = np.cumprod(np.full(rows.shape[1], 0x1E3779B97F4A7C15, np.int64))
    order = np.argsort(rows @ multipliers)
    rows = rows[order]
    is_new = np.append(True, (rows[1:] != rows[:-1]).any(axis=1))
    places = np.empty(len(rows), np.int64)
    places[order] = np.cumsum(is_new) - 1
    return rows[is_new], places


def _prune(layers: list[Ints], pace: Pace) -> list[Ints]:
    """Drop the states that lead nowhere. Under narrow ranges, nearly all do."""
    numbers = np.array([0, _DEAD], np.int32)  # the last entry maps _DEAD to itself
    for depth in pace.each(reversed(range(len(layers))), stride=1):
        children = numbers[layers[depth]]
        alive = (children != _DEAD).any(axis=0)
        layers[depth] = children[:, alive]
        numbers = np.append(np.where(alive, np.cumsum(alive) - 1, _DEAD), _DEAD).astype(np.int32)
    return layers


def _tally(layers: list[Ints], order: list[int], pace: Pace) -> Tally:
    with np.errstate(over="ignore"):
        ahead = _completions(layers, pace)
    fewest, (layouts,) = ahead.pop()
    if not layouts.max() < _MOST_LAYOUTS:  # every other count is a part of one of these
        raise OutOfTime("the rules have too many layouts to count exactly")
    _insist(2 * len(order) * len(layouts) <= MAX_VALUES)
    shares = np.zeros((2, len(order), len(layouts)))
    behind = _Counts(0, np.ones((1, 1)))
    for cell, children in pace.each(zip(order, layers, strict=True), stride=1):
        after, width = ahead.pop(), behind.table.shape[1]
        _insist(max(len(after.table), after.table.shape[1]) * width <= 2 * MAX_LAYER)
        table = np.zeros((len(after.table), width + 1))
        for mined, child in enumerate(children):
            alive = child != _DEAD
            before = behind.table[alive]
            np.add.at(table[:, mined : mined + width], child[alive], before)
            pairs = before.T @ after.table[child[alive]]  # [mines before, mines after]
            i, j = pairs.nonzero()
            columns = i + j + (behind.fewest + mined + after.fewest - fewest)
            shares[mined, cell] = np.bincount(columns, pairs[i, j], len(layouts))
        behind = _trimmed(behind.fewest, table)
    return Tally(fewest, layouts, shares[1], shares[0])


def _completions(layers: list[Ints], pace: Pace) -> list[_Counts]:
    """The ways to finish from each state, from the last layer to the first."""
    found, values = [_Counts(0, np.ones((1, 1)))], 0
    for children in pace.each(reversed(layers), stride=1):
        after, width = found[-1], found[-1].table.shape[1]
        values += (size := children.shape[1] * (width + 1))
        _insist(size <= 2 * MAX_LAYER and values <= MAX_VALUES)
        table = np.zeros((children.shape[1], width + 1))
        for mined, child in enumerate(children):
            table[child != _DEAD, mined : mined + width] += after.table[child[child != _DEAD]]
        found.append(_trimmed(after.fewest, table))
    return found


def _trimmed(fewest: int, table: Floats) -> _Counts:
    used = np.flatnonzero(table.any(axis=0))
    return _Counts(fewest + int(used[0]), table[:, used[0] : used[-1] + 1])


def _insist(fits: bool) -> None:
    if not fits:
        raise OutOfTime("the rules are too wide to count exactly within the memory cap")
