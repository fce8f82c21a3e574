"""The operations as Python functions. Options are the fields of the matching request."""

import logging
from collections.abc import Sequence
from typing import Any, cast

import numpy as np

from sapper.board.reading import read_clean
from sapper.errors import InvalidInput
from sapper.operations.local import run_here
from sapper.operations.table import OPERATIONS
from sapper.schemas.boards import AnyBoard, AnyCell, plain_fields
from sapper.schemas.constraints import Constraints, Rule
from sapper.schemas.conversions import Conversion
from sapper.schemas.games import Move
from sapper.schemas.layouts import GeneratedLayout, LayoutCheck
from sapper.schemas.positions import Analysis, Consistency, Deductions, Hint, Probabilities, Samples
from sapper.schemas.puzzles import GeneratedPuzzle, PuzzleCheck
from sapper.schemas.reviews import Review
from sapper.schemas.simulations import Simulation
from sapper.solver.kernel.workspace import MAX_CELLS
from sapper.solver.quick import chance_matrix
from sapper.solver.rules import Floats

_log = logging.getLogger(__name__)


def probabilities(board: AnyBoard, mines: int | None = None, **options: Any) -> Floats:
    """Each cell's exact chance of a mine, NaN at revealed cells. Raises OutOfTime rather than estimate."""
    if not options and type(mines) is int and 0 <= mines <= MAX_CELLS and isinstance(board, (list, str)):
        # The usual call skips the request model, which would cost more than the solve.
        position = read_clean(board)
        if position and (chances := chance_matrix(position, "square", False, mines)) is not None:
            return chances
    if options.pop("method", "exact") != "exact":
        raise InvalidInput("method: this function is always exact; `sapper.analysis` can estimate")
    reply = cast(Probabilities, _run("probabilities", board=board, mines=mines, method="exact", **options))
    for warning in reply.warnings:
        _log.warning(warning)  # an array has no place for them
    return np.array(reply.probabilities, np.float64)


def deductions(board: AnyBoard, mines: int | None = None, **options: Any) -> Deductions:
    """Every covered cell that is forced."""
    return cast(Deductions, _run("deductions", board=board, mines=mines, **options))


def consistency(board: AnyBoard, mines: int | None = None, **options: Any) -> Consistency:
    """A layout that fits, or the clues that clash."""
    return cast(Consistency, _run("consistency", board=board, mines=mines, **options))


def hint(board: AnyBoard, mines: int | None = None, **options: Any) -> Hint:
    """What to probe next, and why."""
    return cast(Hint, _run("hint", board=board, mines=mines, **options))


def analysis(board: AnyBoard, mines: int | None = None, **options: Any) -> Analysis:
    """Deductions, probabilities and a hint, from one solve."""
    return cast(Analysis, _run("analysis", board=board, mines=mines, **options))


def samples(board: AnyBoard, mines: int | None = None, **options: Any) -> Samples:
    """Random layouts that fit: `count` of them, from `seed`."""
    return cast(Samples, _run("samples", board=board, mines=mines, **options))


def constraints(
    rules: Sequence[Rule | dict[str, Any]], mines: int | None = None, **options: Any
) -> Constraints:
    """Chances and forced cells under rules over named cells, with no grid."""
    return cast(Constraints, _run("constraints", rules=rules, mines=mines, **options))


def simulate(**options: Any) -> Simulation:
    """How often a strategy wins, in as many of `games` as fit in the time limit."""
    return cast(Simulation, _run("simulations", **options))


def check_puzzle(board: AnyBoard, mines: int | None = None, **options: Any) -> PuzzleCheck:
    """Whether a pencil puzzle has exactly one solution, and how hard it is."""
    return cast(PuzzleCheck, _run("puzzles/check", board=board, mines=mines, **options))


def generate_puzzle(rows: int, cols: int, mines: int, **options: Any) -> GeneratedPuzzle:
    """A pencil puzzle with one solution and no clue to spare."""
    return cast(GeneratedPuzzle, _run("puzzles/generate", rows=rows, cols=cols, mines=mines, **options))


def check_layout(layout: AnyBoard, start: AnyCell | None = None, **options: Any) -> LayoutCheck:
    """Whether logic alone clears a layout from its first probe."""
    return cast(LayoutCheck, _run("layouts/check", layout=layout, start=start, **options))


def generate_layout(
    rows: int = 16, cols: int = 30, mines: int = 99, start: AnyCell | None = None, **options: Any
) -> GeneratedLayout:
    """A layout that logic alone clears from its first probe."""
    fields = {"rows": rows, "cols": cols, "mines": mines, "start": start}
    return cast(GeneratedLayout, _run("layouts/generate", **fields, **options))


def review(layout: AnyBoard, moves: Sequence[Move | dict[str, Any]], **options: Any) -> Review:
    """Each probe or chord of a game, judged by what the player could know."""
    return cast(Review, _run("reviews", layout=layout, moves=moves, **options))


def convert(board: AnyBoard, to: str | None = None, **options: Any) -> Conversion:
    """How a board was read, its equations, and its text in the format `to`."""
    return cast(Conversion, _run("convert", board=board, to=to, **options))


def _run(name: str, **fields: Any) -> object:
    return run_here(name, OPERATIONS[name].request.read(plain_fields(fields)))
