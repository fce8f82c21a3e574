"""The solver's face: each question, sent to the engine that suits it.

Each function raises Contradiction when no layout fits.
"""

from contextlib import suppress
from typing import Final, NamedTuple

import numpy as np

from sapper.errors import OutOfTime
from sapper.schemas.common import Engine
from sapper.solver import cpsat, quick
from sapper.solver.context import Context
from sapper.solver.rules import CLEAR, MINED, UNDECIDED, Contradiction, Floats, Layout, Odds, Puzzle, Verdicts
from sapper.solver.staged import Count

_COUNTING_SHARE: Final = 0.5  # of the time limit; the rest is for what must be done if counting fails


class Forced(NamedTuple):
    verdicts: Verdicts
    complete: bool


class Existence(NamedTuple):
    """None means that time ran out."""

    witness: Layout | None
    unique: bool | None


def verdicts_of(chances: Floats) -> Verdicts:
    return np.where(chances == 0, CLEAR, np.where(chances == 1, MINED, UNDECIDED)).astype(np.int8)


def exact_odds(puzzle: Puzzle, engine: Engine, context: Context, share: float = 1.0) -> Odds:
    """Raises OutOfTime rather than estimate."""
    if engine == "auto":
        return quick.count(puzzle, context) or Count(puzzle, context).odds(share)
    if (odds := cpsat.count(puzzle, context)) is None:
        raise Contradiction
    return odds


def forced(puzzle: Puzzle, engine: Engine, context: Context) -> Forced:
    if engine == "auto":
        with suppress(OutOfTime):
            return Forced(verdicts_of(exact_odds(puzzle, engine, context, _COUNTING_SHARE).chances), True)
    try:
        return Forced(*cpsat.forced_cells(puzzle, _some_layout(puzzle, context), context))
    except OutOfTime:
        return Forced(np.full(puzzle.rules.cell_count, UNDECIDED, np.int8), False)


def existence(puzzle: Puzzle, engine: Engine, context: Context) -> Existence:
    if engine == "auto" and (found := quick.count_with_witness(puzzle, context)):
        return Existence(found[1], found[0].layout_count == 1)
    witness = unique = None
    with suppress(OutOfTime):
        witness = _some_layout(puzzle, context)
        unique = cpsat.find_other_layout(puzzle, witness, context) is None
    return Existence(witness, unique)


def _some_layout(puzzle: Puzzle, context: Context) -> Layout:
    if (layout := cpsat.find_layout(puzzle, context)) is None:
        raise Contradiction
    return layout
