"""Tallies one component in whole numbers, by having CP-SAT list its solutions."""

from collections import defaultdict
from contextlib import suppress
from math import comb, prod
from typing import NamedTuple

import numpy as np

from sapper.solver.context import Context
from sapper.solver.cpsat.graph import Clash, Graph, Rule
from sapper.solver.cpsat.model import Model
from sapper.solver.cpsat.pace import Pace
from sapper.solver.recall import recall_tally
from sapper.solver.rules import MAX_EXACT_COUNT, Rules, Tally

MAX_CACHED_RULES = 1000  # making a key cannot be interrupted
BATCH_VALUES = 20_000  # solutions are added up in batches of about this many numbers


class ExactTally(NamedTuple):
    """Like a Tally: place k in each list is for `fewest + k` mines."""

    fewest: int
    layouts: list[int]
    mined: dict[int, list[int]]  # by cell


class _TooLarge(Exception):
    """Doubles would round these counts, so they stay out of the cache."""


def tally(rules: list[Rule], context: Context, pace: Pace) -> ExactTally:
    """From the cache if it is there. Raises Clash when the component has no layout."""
    if len(rules) == 1:
        cells, need = rules[0]
        return ExactTally(
            need, [comb(len(cells), need)], {cell: [comb(len(cells) - 1, need - 1)] for cell in cells}
        )
    if len(rules) > MAX_CACHED_RULES:
        return _list_solutions(rules, pace)
    ordered = sorted({cell for cells, _ in rules for cell in cells})
    place = {cell: i for i, cell in enumerate(ordered)}
    fresh: ExactTally | None = None

    def compute() -> Tally:
        nonlocal fresh
        fresh = _list_solutions(rules, pace)
        if max(fresh.layouts) >= MAX_EXACT_COUNT:
            raise _TooLarge
        layouts = np.array(fresh.layouts, np.float64)
        mined = np.array([fresh.mined[cell] for cell in ordered], np.float64)
        return Tally(fresh.fewest, layouts, mined, layouts - mined)

    component = Rules.of(
        len(ordered), (([place[c] for c in cells], need) for cells, need in pace.each(rules))
    )
    with suppress(_TooLarge):
        kept = recall_tally(component, context, compute)
        if fresh is None and 0 < kept.layouts.max(initial=0) < MAX_EXACT_COUNT:
            mined = dict(zip(ordered, np.rint(kept.mined).astype(np.int64).tolist(), strict=True))
            return ExactTally(kept.fewest, np.rint(kept.layouts).astype(np.int64).tolist(), mined)
    return fresh or _list_solutions(rules, pace)


def _list_solutions(rules: list[Rule], pace: Pace) -> ExactTally:
    # Cells in the same rules are interchangeable, so one variable counts the mines among them.
    alike = defaultdict(list)
    for cell, numbers in pace.each(Graph(rules, pace).rules_of.items()):
        alike[numbers].append(cell)
    groups = {cells[0]: cells for cells in alike.values()}
    grouped = ((tuple(cell for cell in cells if cell in groups), need) for cells, need in rules)
    model = Model(grouped, pace, {first: len(cells) for first, cells in groups.items()})
    sums = _Sums([len(groups[first]) for first in model.index], pace)
    model.each_solution(sums.add)
    sums.flush()
    if not sums.layouts:
        raise Clash
    span = range(min(sums.layouts), max(sums.layouts) + 1)
    mined: dict[int, list[int]] = {}
    for i, first in pace.each(enumerate(model.index), stride=16):
        shares = [sums.mines[k][i] // sums.sizes[i] if k in sums.mines else 0 for k in span]
        mined |= dict.fromkeys(groups[first], shares)
    return ExactTally(span.start, [sums.layouts.get(k, 0) for k in span], mined)


class _Sums:
    """For each number of mines: the layouts, and the mines that each group holds over all of them."""

    def __init__(self, sizes: list[int], pace: Pace) -> None:
        self.sizes = sizes
        self.pace = pace
        self.layouts: dict[int, int] = {}
        self.mines: dict[int, list[int]] = {}
        self._batch: list[list[int]] = []

    def add(self, solution: list[int]) -> None:
        self._batch.append(solution)
        if len(self._batch) * len(solution) >= BATCH_VALUES:
            self.flush()

    def flush(self) -> None:
        self.pace.check()
        batch, self._batch = self._batch, []
        ways = [prod(map(comb, self.sizes, solution)) for solution in batch]
        kind = np.int64 if sum(ways) * max(self.sizes) < 2**63 else object
        solutions, weights = np.array(batch, np.int64).reshape(-1, len(self.sizes)), np.array(ways, kind)
        totals = solutions.sum(axis=1)
        for k in set(totals.tolist()):
            chosen = totals == k
            self.layouts[k] = self.layouts.get(k, 0) + int(weights[chosen].sum())
            held = (weights[chosen] @ solutions[chosen].astype(kind)).tolist()
            self.mines[k] = list(map(sum, zip(held, self.mines.get(k, [0] * len(held)), strict=True)))
