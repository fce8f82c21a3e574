"""Estimated chances, with a margin, for puzzles that are too wide to count."""

import math
from typing import Final

import numpy as np

from sapper.solver import quick
from sapper.solver.budget import Budget
from sapper.solver.chain import Walker
from sapper.solver.kernel import weighing
from sapper.solver.kernel.meter import UNLIMITED
from sapper.solver.kernel.workspace import DONE, NO_TOTAL, Workspace
from sapper.solver.rules import UNDECIDED, Floats, Layout, Odds, Puzzle, Verdicts
from sapper.solver.staged import Count

CHAINS: Final = 4
NO_GUARANTEE: Final = 1.0  # as a margin

_NEVER_CERTAIN: Final = 1e-4
_GOOD_ENOUGH: Final = 0.005  # a spread at which more sampling is a waste of a heavy slot
_BURN_IN: Final = 5  # rounds
# The margin's terms, set against exact answers by benchmarks/margins.py.
_SPREAD_FACTOR: Final = 1.5
_BIAS_FACTOR: Final = 0.1
_SHORT_RUN: Final = 1.0


def estimate(count: Count, starts: list[Layout], verdicts: Verdicts) -> Odds | None:
    """Sample the components that `count` has not counted, from layouts that fit. None if cut short."""
    run = _Run(count, starts, verdicts)
    count.context.budget.go_heavy()
    count.run_within(run.sample, UNLIMITED)
    return run.odds() if run.rounds > _BURN_IN + 1 else None


def rough_odds(puzzle: Puzzle, verdicts: Verdicts, budget: Budget) -> Odds:
    """The last resort: treat cells as independent, and nudge their odds until each rule holds on average."""
    rules, undecided = puzzle.rules, verdicts == UNDECIDED
    rule_of = np.repeat(np.arange(len(rules.needs)), np.diff(rules.starts))
    rules_per_cell = np.bincount(rules.cells, minlength=rules.cell_count) + 1
    log_odds = np.full(rules.cell_count, math.log(puzzle.density / (1 - puzzle.density)))
    for _ in range(200):
        chances = np.where(undecided, 1 / (1 + np.exp(-log_odds.clip(-12, 12))), verdicts)
        if not budget.remaining():
            break
        spread = chances * (1 - chances)
        shortfall = rules.needs - np.bincount(rule_of, chances[rules.cells], len(rules.needs))
        pull = shortfall / (np.bincount(rule_of, spread[rules.cells], len(rules.needs)) + 0.2)
        log_odds += np.bincount(rules.cells, pull[rule_of], rules.cell_count) / rules_per_cell
        if puzzle.total is not None:
            log_odds += np.clip((puzzle.total - chances.sum()) / (spread.sum() + 0.2), -1, 1) / 2
    return _uncounted(puzzle, chances, verdicts, NO_GUARANTEE)


def _uncounted(puzzle: Puzzle, chances: Floats, verdicts: Verdicts, margin: float) -> Odds:
    chances = np.where(verdicts == UNDECIDED, chances.clip(_NEVER_CERTAIN, 1 - _NEVER_CERTAIN), verdicts)
    return Odds(chances, None, None, puzzle.total is None, margin)


class _Run:
    """Several chains, averaged. Their disagreement measures the error."""

    def __init__(self, count: Count, starts: list[Layout], verdicts: Verdicts) -> None:
        self.puzzle, self.verdicts = count.puzzle, verdicts
        self.layouts = [starts[chain % len(starts)].copy() for chain in range(CHAINS)]
        rules, total = self.puzzle.rules, self.puzzle.total
        density = self.puzzle.density if total is None else _share_of_mines(starts[0], verdicts)
        self.walker = Walker(count.work, count.uncounted_cells(), density, seed=0)
        self.sums = np.zeros((CHAINS, rules.cell_count))
        self.weight, self.rounds, self.rest_variance = 0.0, 0, 0.0
        self.judged = (verdicts == UNDECIDED) & (np.bincount(rules.cells, minlength=rules.cell_count) > 0)

    def sample(self, work: Workspace) -> int:
        total, fresh = self.puzzle.total, np.empty_like(self.sums)
        while self.rounds % 100 or not self.rounds or self._spread() > _GOOD_ENOUGH:
            if total is not None and (self.rounds < _BURN_IN or self.rounds % 16 == 0):
                self.rest_variance = (self._rest(work, 0.01).sum() - self._rest(work, 0).sum()) / 0.01
            fresh[:] = self._rest(work, 0)
            if not all(map(self.walker.step, self.layouts, fresh)):
                break
            if total is not None:
                self.walker.steer(total - fresh.sum() / CHAINS, self.rest_variance)
            self.rounds += 1
            weight = math.sqrt(max(0, self.rounds - _BURN_IN))  # early rounds still remember their start
            self.sums += weight * fresh
            self.weight += weight
        return DONE

    def odds(self) -> Odds:
        margin = _SPREAD_FACTOR * self._spread() + _SHORT_RUN / (self.rounds - _BURN_IN)
        if self.puzzle.total is not None:
            # Fixed odds let the total wander. The less it can, the more it matters that it should not.
            margin += _BIAS_FACTOR / (self.walker.variance + self.rest_variance + _BIAS_FACTOR)
        margin = min(NO_GUARANTEE, math.ceil(margin * 1000) / 1000)
        return _uncounted(self.puzzle, self.sums.mean(axis=0) / self.weight, self.verdicts, margin)

    def _rest(self, work: Workspace, nudge: float) -> Floats:
        """The exact chances of all the other cells, at the walker's odds."""
        work.question.total = NO_TOTAL
        if self.puzzle.total is not None:
            work.question.density = 1 / (1 + math.exp(-self.walker.log_odds - nudge))
        weighing.weigh(work)
        return quick.read_chances(work)

    def _spread(self) -> float:
        """The error that sampling leaves at all but a few of the cells."""
        if not self.judged.any():
            return 0.0
        means = self.sums[:, self.judged] / self.weight
        errors = abs(means - means.mean(axis=0)) / math.sqrt(CHAINS - 1)
        # A cell that never moved and is not proved may be stuck, in every chain alike.
        errors[:, (means.max(axis=0) == 0) | (means.min(axis=0) > 1 - 1e-12)] = 0.5
        return float(np.quantile(errors, 0.96))


def _share_of_mines(layout: Layout, verdicts: Verdicts) -> float:
    undecided = layout[verdicts == UNDECIDED]
    return (int(undecided.sum()) + 0.5) / (len(undecided) + 1)
