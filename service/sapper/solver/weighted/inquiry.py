"""Chances under weighted rules: exact where every component can be counted, and else what can be proved."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Final, NamedTuple

import numpy as np

from sapper.errors import OutOfTime
from sapper.schemas.common import Engine
from sapper.schemas.positions import Method
from sapper.solver.context import Context
from sapper.solver.cpsat.graph import Values
from sapper.solver.cpsat.pace import Pace
from sapper.solver.estimating import NO_GUARANTEE
from sapper.solver.rules import UNDECIDED, Floats, Puzzle, Rules, Tally, Verdicts, verdicts_of
from sapper.solver.staged import Count
from sapper.solver.weighted import search, weighing
from sapper.solver.weighted.recall import recall_tally
from sapper.solver.weighted.sums import Component, Sum, settle, split
from sapper.solver.weighted.sweep import sweep

_COUNTING: Final = 0.6  # of the time limit
_WITHOUT_TOTAL: Final = 0.6  # of the time then left


class WeightedPuzzle(NamedTuple):
    """Like a Puzzle."""

    rules: Sequence[Sum]
    cell_count: int
    total: int | None
    density: float


class Findings(NamedTuple):
    chances: Floats  # 0 or 1 only where proved
    margin: float
    complete: bool  # every forced cell was found
    confirmed: bool  # some layout is known to fit
    mine_count_varies: bool


class WeightedInquiry:
    def __init__(self, puzzle: WeightedPuzzle, engine: Engine, context: Context) -> None:
        self.puzzle, self.engine, self.context = puzzle, engine, context
        self._pace = Pace(context)
        context.engines.discard("cpsat")  # a Pace claims it, but it may never be needed
        self._verdicts: Verdicts = np.full(puzzle.cell_count, UNDECIDED, np.int8)
        self._counted: list[tuple[list[int], Tally]] = []
        self._rules: list[Sum] = []
        self._components: list[Component] = []

    def findings(self, method: Method) -> Findings:
        """Raises Contradiction, and with the method `exact`, OutOfTime."""
        if method == "exact":
            self._prepare()
            return self._count()
        try:
            self._prepare()
        except OutOfTime:
            return self._guess(complete=False, confirmed=False)
        if method == "auto":
            with suppress(OutOfTime), self.context.budget.portion(_COUNTING):
                return self._count()
        return self._prove()

    def _prepare(self) -> None:
        self.context.engines.add("sweep" if self.engine == "auto" else "cpsat")
        known, self._rules = settle(self.puzzle.rules, self._pace)
        self._force(known)
        self._components = split(self._rules, self._pace)
        self.context.components = len(self._components)

    def _count(self) -> Findings:
        plain, failure = [], None
        for component in self._pace.each(self._components, stride=1):
            if self.engine == "auto" and all(rule.is_plain() for rule in component.rules):
                plain.append(component)
                continue
            compute = partial(
                sweep if self.engine == "auto" else search.list_solutions, component, self._pace
            )
            try:
                self._counted.append((component.cells, recall_tally(component, self.context, compute)))
            except OutOfTime as error:
                failure = error.detail
        if plain:
            self._count_in_kernel(plain)
        if failure:
            raise OutOfTime(failure)
        return self._weigh()

    def _count_in_kernel(self, components: list[Component]) -> None:
        pairs = (
            ([component.cells[cell] for cell in rule.cells], rule.low)
            for component in components
            for rule in self._pace.each(component.rules)
        )
        try:
            count = Count(Puzzle(Rules.of(self.puzzle.cell_count, pairs), None), self.context)
        finally:
            self.context.components = len(self._components)
        self._verdicts = np.maximum(self._verdicts, count.settled())
        count.odds()
        self._counted += [(cells.tolist(), tally) for cells, tally in self._pace.each(count.tallies())]

    def _weigh(self) -> Findings:
        total, density = self.puzzle.total, self.puzzle.density
        tallies = [tally for _, tally in self._counted]
        undecided = self._verdicts == UNDECIDED
        free = int(undecided.sum()) - sum(len(cells) for cells, _ in self._counted)
        if total is None:
            parts = [weighing.by_density(tally, density) for tally in self._pace.each(tallies, stride=1)]
            free_chance = density
        else:
            mines = total - int(self._verdicts[~undecided].sum())
            parts, free_chance = weighing.by_total(tallies, free, mines, self._pace)
        chances = np.where(undecided, free_chance, self._verdicts.astype(np.float64))
        for (cells, _), part in zip(self._counted, parts, strict=True):
            chances[cells] = part
        varies = total is None and (free > 0 or any(len(tally.layouts) > 1 for tally in tallies))
        return Findings(chances, 0.0, complete=True, confirmed=True, mine_count_varies=varies)

    def _prove(self) -> Findings:
        self.context.engines.add("cpsat")
        budget, total = self.context.budget, self.puzzle.total
        complete = confirmed = False
        with suppress(OutOfTime), budget.portion(0.9 if total is None else _WITHOUT_TOTAL):
            complete, confirmed = self._prove_by_component()
        if total is not None:
            complete = confirmed = False
            with suppress(OutOfTime), budget.portion(0.9):
                rules, cells, free = self._with_total(total)
                layout = search.find_layout(rules, self._pace)
                confirmed = True
                forced = search.forced_cells(rules, layout, cells, self._pace)
                self._force(forced | {cell: forced[free[0]] for cell in free if free[0] in forced})
                complete = True
        return self._guess(complete, confirmed)

    def _prove_by_component(self) -> tuple[bool, bool]:
        """Without the total. Returns whether that was complete, and whether each component has a layout."""
        counted = np.zeros(self.puzzle.cell_count, np.bool_)
        for cells, tally in self._pace.each(self._counted, stride=16):
            counted[cells] = True
            self._verdicts[cells] = verdicts_of(weighing.by_density(tally, 0.5))
        left = [component for component in self._components if not counted[component.cells].all()]
        layouts = [search.find_layout(component.rules, self._pace) for component in left]
        with suppress(OutOfTime):
            for (cells, rules), layout in zip(left, layouts, strict=True):
                forced = search.forced_cells(rules, layout, layout, self._pace)
                self._force({cells[cell]: mined for cell, mined in forced.items()})
            return True, True
        return False, True

    def _with_total(self, total: int) -> tuple[list[Sum], list[int], list[int]]:
        """All the rules, their cells, and the free cells. The first free cell stands for the rest."""
        ruled = [cell for component in self._components for cell in component.cells]
        outside = np.ones(self.puzzle.cell_count, np.bool_)
        outside[ruled] = False
        free = np.flatnonzero(outside & (self._verdicts == UNDECIDED)).tolist()
        mines = total - int((self._verdicts[outside] > 0).sum())
        cells = ruled + free[:1]
        return [*self._rules, search.total_rule(cells, len(free[1:]), mines)], cells, free

    def _guess(self, complete: bool, confirmed: bool) -> Findings:
        """The prior at each undecided cell, sharpened in the components that were counted."""
        total, verdicts, density = self.puzzle.total, self._verdicts, self.puzzle.density
        undecided = verdicts == UNDECIDED
        if total is not None:
            mines = np.clip(total - verdicts[~undecided].sum(), 0, undecided.sum())
            density = float((mines + 0.5) / (undecided.sum() + 1))
        chances = np.full(len(verdicts), density)
        with suppress(OutOfTime):
            for cells, tally in self._pace.each(self._counted, stride=16):
                chances[cells] = weighing.by_density(tally, density)
        chances[~undecided] = verdicts[~undecided]
        margin = 0.0 if confirmed and not undecided.any() else NO_GUARANTEE
        return Findings(chances, margin, complete, confirmed, total is None and bool(undecided.any()))

    def _force(self, values: Values) -> None:
        self._verdicts[list(values)] = list(values.values())
