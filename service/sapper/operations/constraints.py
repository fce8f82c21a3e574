"""Rules over named cells, with no grid."""

from typing import Final

import numpy as np

from sapper.errors import ImpossiblePosition
from sapper.operations.scene import report
from sapper.schemas.common import RuleConflict
from sapper.schemas.constraints import Constraints, ConstraintsRequest
from sapper.schemas.positions import DEFAULT_DENSITY
from sapper.solver import cpsat
from sapper.solver.context import Context
from sapper.solver.cpsat.pace import Pace
from sapper.solver.inquiry import Inquiry
from sapper.solver.rules import Contradiction, Core, Puzzle, Rules
from sapper.solver.weighted import search
from sapper.solver.weighted.inquiry import Findings, WeightedInquiry, WeightedPuzzle
from sapper.solver.weighted.sums import ALWAYS, SCALE, Sum, plain_sum, real_sum

_MOST_INLINE_CELLS: Final = 2500
_REPLY_SECONDS_A_CELL: Final = 2e-6  # set aside for writing the reply
_MOST_RULES_NAMED: Final = 6


def constraints(request: ConstraintsRequest, context: Context) -> Constraints:
    """Solve rules over named cells, with no grid.

    A rule gives an exact number of mines, or bounds a weighted sum. A chance of 0 or 1 is a proof.
    """
    names = request.names()
    cell_count = len(names) + request.other_cells
    if cell_count > _MOST_INLINE_CELLS:
        context.budget.leave_loop()
        context.budget.deadline -= min(cell_count * _REPLY_SECONDS_A_CELL, request.time_limit / 2)
    origins, rounded = _read_rules(request, names)
    # Every total above the number of cells is equally impossible, and this one fits a machine word.
    total = None if request.mines is None else min(request.mines, cell_count + 1)
    puzzle = WeightedPuzzle(list(origins), cell_count, total, request.density or DEFAULT_DENSITY)
    solve = _solve_plain if all(rule.is_plain() for rule in puzzle.rules) else _solve_weighted
    found = solve(puzzle, request, context)
    if isinstance(found, Core):
        raise _impossible(found, list(origins.values()), request)
    named = found.chances[: len(names)]
    return Constraints(
        probabilities=dict(zip(names, named.tolist(), strict=True)),
        other=float(found.chances[len(names)]) if request.other_cells else None,
        safe=[names[cell] for cell in np.flatnonzero(named == 0)],
        mined=[names[cell] for cell in np.flatnonzero(named == 1)],
        exact=not found.margin,
        margin=found.margin,
        complete=found.complete,
        precision=1 / SCALE if any(rule.mines is None for rule in request.rules) else None,
        warnings=_warnings(request, found, rounded),
        solver=report(context),
    )


def _read_rules(request: ConstraintsRequest, names: list[str]) -> tuple[dict[Sum, int], list[int]]:
    """Each distinct rule that says something, with its index; and the indices of the rounded rules."""
    numbers = {name: cell for cell, name in enumerate(names)}
    origins: dict[Sum, int] = {}
    rounded = []
    for index, rule in enumerate(request.rules):
        cells = [numbers[name] for name in rule.cells]
        if rule.mines is not None:
            whole = plain_sum(sorted(cells), rule.mines)
        else:
            whole, was_rounded = real_sum(cells, rule.weights or [1.0] * len(cells), rule.min, rule.max)
            rounded += [index] * was_rounded
        origins.setdefault(whole, index)
    origins.pop(ALWAYS, None)
    return origins, rounded


def _solve_plain(given: WeightedPuzzle, request: ConstraintsRequest, context: Context) -> Findings | Core:
    rules = Rules.of(given.cell_count, ((rule.cells, rule.low) for rule in given.rules))
    puzzle = Puzzle(rules, given.total, given.density)
    inquiry = Inquiry(puzzle, request.engine, context, counting=request.method != "estimate")
    try:
        odds = inquiry.odds(exact=request.method == "exact")
        complete = inquiry.forced().complete
    except Contradiction:
        return cpsat.minimal_conflict(puzzle, context)
    return Findings(odds.chances, odds.margin, complete, not inquiry.unconfirmed, odds.mine_count_varies)


def _solve_weighted(puzzle: WeightedPuzzle, request: ConstraintsRequest, context: Context) -> Findings | Core:
    try:
        return WeightedInquiry(puzzle, request.engine, context).findings(request.method)
    except Contradiction:
        return search.minimal_conflict(puzzle.rules, puzzle.cell_count, puzzle.total, Pace(context))


def _impossible(core: Core, origins: list[int], request: ConstraintsRequest) -> ImpossiblePosition:
    indices = sorted(origins[rule] for rule in core.rules)
    facts = [_name_rules(indices)] if indices else []
    if core.uses_total:
        facts.append(f"the total of {min(request.mines or 0, 10**20)}")
    conflict = RuleConflict(rules=indices, uses_total=core.uses_total, minimal=core.minimal)
    return ImpossiblePosition(f"no layout satisfies {' and '.join(facts)}", conflict=conflict.model_dump())


def _warnings(request: ConstraintsRequest, found: Findings, rounded: list[int]) -> list[str]:
    warnings = []
    if request.mines is not None and request.density is not None:
        warnings.append("`density` is ignored because `mines` is given.")
    if found.mine_count_varies and request.density is None and request.mines is None:
        warnings.append(
            f"No `mines` or `density` was given, so chances assume a density of {DEFAULT_DENSITY}."
        )
    if rounded:
        warnings.append(
            f"Numbers in {_name_rules(rounded)} were rounded to multiples of {1 / SCALE:f}, "
            "and the range widened so that no layout is lost."
        )
    if not found.confirmed:
        warnings.append("Time ran out before any layout was found, so these rules may be impossible.")
    return warnings


def _name_rules(indices: list[int]) -> str:
    named = f"rule{'s' * (len(indices) > 1)} {', '.join(map(str, indices[:_MOST_RULES_NAMED]))}"
    more = len(indices) - _MOST_RULES_NAMED
    return f"{named} and {more} more" if more > 0 else named
