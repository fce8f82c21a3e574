"""What CP-SAT says of weighted rules: layouts, forced cells, tallies and conflicts."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np

from sapper.errors import OutOfTime
from sapper.solver.cpsat.conflict import shrink
from sapper.solver.cpsat.graph import Values
from sapper.solver.cpsat.model import Model
from sapper.solver.cpsat.pace import Pace
from sapper.solver.rules import Contradiction, Core, Floats, Tally
from sapper.solver.weighted.sums import NEVER, Component, Sum, settle, split


def find_layout(rules: Iterable[Sum], pace: Pace) -> Values:
    """Values for the cells in the rules. Raises Contradiction when there are none."""
    if (values := _model(rules, pace).solve()) is None:
        raise Contradiction
    return values


def forced_cells(rules: Iterable[Sum], layout: Values, suspects: Iterable[int], pace: Pace) -> Values:
    """Those of the suspects that are the same in every layout as in this one."""
    model = _model(rules, pace)
    unchanged = {cell: layout[cell] for cell in suspects}
    while unchanged:
        model.require_change(unchanged)
        if (other := model.solve()) is None:
            break
        unchanged = {cell: mined for cell, mined in unchanged.items() if other[cell] == mined}
    return unchanged


def total_rule(cells: Sequence[int], spare_cells: int, mines: int) -> Sum:
    """These cells hold the mines, but for as many as fit in the spare ones."""
    if not 0 <= mines <= len(cells) + spare_cells:
        raise Contradiction
    return Sum(tuple(cells), (1,) * len(cells), mines - spare_cells, mines)


def list_solutions(component: Component, pace: Pace) -> Tally:
    model = _model(component.rules, pace)
    sums: dict[int, Floats] = {}  # by mines: how often each cell is mined, and then the layouts

    def visit(values: list[int]) -> None:
        mines = sum(values)
        sums[mines] = sums.get(mines, 0.0) + np.array([*values, 1.0])

    pace.go_heavy()
    model.each_solution(visit)
    if not sums:
        raise Contradiction
    nothing = np.zeros(len(component.cells) + 1)
    table = np.column_stack([sums.get(mines, nothing) for mines in range(min(sums), max(sums) + 1)])
    mined = table[[model.index[cell] for cell in range(len(component.cells))]]
    return Tally(min(sums), table[-1], mined, table[-1] - mined)


def minimal_conflict(rules: Sequence[Sum], cell_count: int, total: int | None, pace: Pace) -> Core:
    """Rules that clash, given that all do. When time runs out, the fewest so far, not marked minimal."""
    if NEVER in rules:
        return Core([rules.index(NEVER)], uses_total=False, minimal=True)

    def clash(chosen: list[int], mines: int | None) -> bool:
        try:
            _fit([rules[r] for r in chosen], cell_count, mines, pace)
        except Contradiction:
            return True
        return False

    best = list(range(len(rules)))
    with suppress(OutOfTime):
        if total is not None and clash(best, None):
            total = None
        for fewer in shrink(best, lambda rest: clash(rest, total)):
            best = fewer
        return Core(best, uses_total=total is not None, minimal=True)
    return Core(best, uses_total=total is not None, minimal=False)


def _fit(rules: Sequence[Sum], cell_count: int, total: int | None, pace: Pace) -> None:
    """Raises Contradiction unless some layout fits."""
    known, left = settle(rules, pace)
    if total is None:
        for component in split(left, pace):
            find_layout(component.rules, pace)
        return
    cells = sorted({cell for rule in left for cell in rule.cells})
    whole = total_rule(cells, cell_count - len(known) - len(cells), total - sum(known.values()))
    find_layout([*left, whole], pace)


def _model(rules: Iterable[Sum], pace: Pace) -> Model:
    model = Model((), pace)
    model.parameters.linearization_level = 2  # clause learning is poor at adding up
    for rule in pace.each(rules, stride=16):
        model.require(rule.cells, rule.low, rule.high, rule.weights)
    return model
