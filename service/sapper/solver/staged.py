"""Count a hard puzzle component by component, so that the dear ones can come from the cache."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from sapper.errors import OutOfTime
from sapper.solver import quick
from sapper.solver.context import Context
from sapper.solver.job import Job
from sapper.solver.kernel import counting, weighing
from sapper.solver.kernel.meter import UNLIMITED
from sapper.solver.kernel.workspace import DONE, IMPOSSIBLE, NO_TOTAL, TALLY_SPACE, TOO_BIG, Workspace
from sapper.solver.recall import recall_tally
from sapper.solver.rules import UNDECIDED, Ints, Odds, Puzzle, Rules, Tally, Verdicts, verdicts_of


class Count(Job):
    def __init__(self, puzzle: Puzzle, context: Context) -> None:
        super().__init__(context)
        self.puzzle = puzzle
        quick.load(self.work, puzzle)
        self._insist(self.run(counting.prepare))
        self._components = context.components = self.work.frontier.component_count

    def odds(self) -> Odds:
        """Exact odds. Raises OutOfTime, having counted the components that it could."""
        self._insist(self.run(self._tally_cheap_components))
        failure = None
        for component in self._uncounted_cheapest_first():
            self.context.budget.check()
            cells, rules = self._component(component)
            try:
                tally = recall_tally(rules, self.context, partial(self._tally, component, cells))
                if not self.work.tallies.spans[component]:
                    self._store(component, cells, tally)
            except OutOfTime as error:
                failure = error.detail
        if failure:
            raise OutOfTime(failure)
        self._insist(self.run(weighing.weigh))
        return quick.read_odds(self.work, self.puzzle, self.context)

    def tallies(self) -> Iterator[tuple[Ints, Tally]]:
        """The cells and the tally of each component counted so far."""
        frontier = self.work.frontier
        groups = frontier.group_of[: self.puzzle.rules.cell_count]
        order = np.argsort(groups).astype(np.int32)
        cuts = np.searchsorted(groups[order], frontier.starts[: self._components + 1])
        for component in np.flatnonzero(self.work.tallies.spans[: self._components]).tolist():
            cells = order[cuts[component] : cuts[component + 1]]
            yield cells, self._read_tally(component, cells)

    def settled(self) -> Verdicts:
        """The cells decided before any counting, which are in no component."""
        return self.work.residue.verdicts[: self.puzzle.rules.cell_count].astype(np.int8)

    def uncounted_cells(self) -> Ints:
        frontier, components = self.work.frontier, self._components
        counted = np.repeat(
            self.work.tallies.spans[:components] > 0, np.diff(frontier.starts[: components + 1])
        )
        groups = frontier.group_of[: self.puzzle.rules.cell_count]
        return np.flatnonzero(~np.append(counted, True)[groups]).astype(np.int32)  # group -1 is none

    def proved_so_far(self) -> Verdicts:
        """What settling and the counted components prove without the total."""
        self.work.question.total = NO_TOTAL
        weighing.weigh(self.work)
        verdicts = verdicts_of(quick.read_chances(self.work))
        verdicts[self.uncounted_cells()] = UNDECIDED
        return verdicts

    def _uncounted_cheapest_first(self) -> list[int]:
        uncounted = np.flatnonzero(self.work.tallies.spans[: self._components] == 0)
        return sorted(uncounted.tolist(), key=lambda component: self.work.search.predicted_states[component])

    def _component(self, component: int) -> tuple[Ints, Rules]:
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
        status = counting.tally_components(work, 0, self._components, quick.QUICK_EFFORT)
        only_dear_ones_left = status > IMPOSSIBLE and work.meter.left > 0
        return DONE if only_dear_ones_left else status

    def _tally(self, component: int, cells: Ints) -> Tally:
        def stage(work: Workspace) -> int:
            return counting.tally_components(work, component, component + 1, UNLIMITED)

        self._insist(self.run(stage))
        return self._read_tally(component, cells)

    def _read_tally(self, component: int, cells: Ints) -> Tally:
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

    def _insist(self, status: int) -> None:
        if status == TOO_BIG:
            raise OutOfTime("the frontier is too wide to count exactly within the memory cap")
        if status != DONE:
            raise self.context.budget.exhausted()
