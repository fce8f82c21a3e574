"""Count a hard puzzle component by component, so that the dear ones can come from the cache."""

from functools import partial

import numpy as np

from sapper.errors import OutOfTime
from sapper.solver import quick
from sapper.solver.context import Context
from sapper.solver.job import Job
from sapper.solver.kernel import counting
from sapper.solver.kernel.meter import UNLIMITED
from sapper.solver.kernel.workspace import DONE, IMPOSSIBLE, TALLY_SPACE, TOO_BIG, Workspace
from sapper.solver.recall import recall_tally
from sapper.solver.rules import Ints, Odds, Puzzle, Rules, Tally


class Count(Job):
    def __init__(self, puzzle: Puzzle, context: Context) -> None:
        super().__init__(context)
        self.puzzle = puzzle
        quick.load(self.work, puzzle)
        self._insist(self.run(counting.prepare))
        context.components = self.work.frontier.component_count

    def odds(self, share: float = 1.0) -> Odds:
        """Exact odds, within a share of the time left. Raises OutOfTime."""
        budget, components = self.context.budget, self.context.components
        reserve = budget.remaining() * (1 - share)
        self._insist(self.run(self._tally_cheap_components, share))
        for component in np.flatnonzero(self.work.tallies.spans[:components] == 0).tolist():
            cells, rules = self.component(component)
            tally = recall_tally(rules, self.context, partial(self._tally, component, cells, reserve))
            if not self.work.tallies.spans[component]:
                self._store(component, cells, tally)
        self._insist(self.run(counting.finish, self._share_above(reserve)))
        return quick.read_odds(self.work, self.puzzle, self.context)

    def component(self, component: int) -> tuple[Ints, Rules]:
        """A component's cells, and its rules over those cells numbered from 0."""
        frontier, rules = self.work.frontier, self.puzzle.rules
        groups = frontier.group_of[: rules.cell_count]
        inside = (groups >= frontier.starts[component]) & (groups < frontier.starts[component + 1])
        links = np.flatnonzero(inside[rules.cells])
        own, starts = np.unique(np.searchsorted(rules.starts, links, "right") - 1, return_index=True)
        cells = np.flatnonzero(inside).astype(np.int32)
        return cells, Rules(
            len(cells),
            np.append(starts, len(links)).astype(np.int32),
            np.searchsorted(cells, rules.cells[links]).astype(np.int32),
            self.work.residue.needs[own],
        )

    def _tally_cheap_components(self, work: Workspace) -> int:
        status = counting.tally_components(work, 0, self.context.components, quick.QUICK_EFFORT)
        only_dear_ones_left = status > IMPOSSIBLE and work.meter.left > 0
        return DONE if only_dear_ones_left else status

    def _tally(self, component: int, cells: Ints, reserve: float) -> Tally:
        def stage(work: Workspace) -> int:
            return counting.tally_components(work, component, component + 1, UNLIMITED)

        self._insist(self.run(stage, self._share_above(reserve)))
        tallies = self.work.tallies
        span = tallies.spans[component]
        columns = np.arange(span)
        rows = tallies.mined_at[self.work.frontier.group_of[cells]][:, None] + columns
        layouts = tallies.values[tallies.layouts_at[component] + columns]
        return Tally(
            int(tallies.fewest[component]), layouts, tallies.values[rows], tallies.values[rows + span]
        )

    def _store(self, component: int, cells: Ints, tally: Tally) -> None:
        tallies, span = self.work.tallies, len(tally.layouts)
        groups, leaders = np.unique(self.work.frontier.group_of[cells], return_index=True)
        values = np.append(tally.layouts, np.hstack([tally.mined[leaders], tally.clear[leaders]]))
        start = tallies.used
        self._insist(DONE if start + len(values) <= TALLY_SPACE else TOO_BIG)
        tallies.values[start : start + len(values)] = values
        tallies.mined_at[groups] = start + span + 2 * span * np.arange(len(groups))
        tallies.layouts_at[component], tallies.fewest[component] = start, tally.fewest
        tallies.spans[component], tallies.used = span, start + len(values)

    def _share_above(self, reserve: float) -> float:
        remaining = self.context.budget.remaining()
        return 1 - reserve / remaining if remaining > reserve else 0.0

    def _insist(self, status: int) -> None:
        if status == TOO_BIG:
            raise OutOfTime("the frontier is too wide to count exactly within the memory cap")
        if status != DONE:
            raise self.context.budget.exhausted()
