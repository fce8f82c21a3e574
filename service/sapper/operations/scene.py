"""A requested position as the solver's puzzle, and the way back from numbered cells to the board."""

from collections.abc import Iterable
from functools import cache
from typing import Any, Final, Self

import numpy as np
from numpy.typing import NDArray

from sapper.board.grid import Topology, neighbour_table
from sapper.board.position import COVERED, FLAG, MINE, SAFE, Position
from sapper.errors import ImpossiblePosition
from sapper.schemas.common import MAX_TIME_LIMIT, Cell, Conflict, SolverReport
from sapper.schemas.positions import DEFAULT_DENSITY, Method, PositionRequest
from sapper.solver import cpsat
from sapper.solver.context import Context
from sapper.solver.inquiry import Inquiry
from sapper.solver.proofs import Prover
from sapper.solver.quick import rules_of
from sapper.solver.rules import Contradiction, Ints, Odds, Puzzle

Mask = NDArray[np.bool_]

_MOST_INLINE_CELLS: Final = 2500
_REPLY_SECONDS_A_CELL: Final = 2e-6  # set aside for writing the reply
_MOST_CELLS_NAMED: Final = 6


class Scene:
    """As a context manager, it turns the solver's Contradiction into an error that names the conflict."""

    def __init__(self, request: PositionRequest, context: Context, method: Method = "auto") -> None:
        reading = request.reading()
        if reading.mines != request.mines or reading.topology != request.topology:
            request = request.model_copy(update={"mines": reading.mines, "topology": reading.topology})
        self.request, self.context, self.method = request, context, method
        self.position = reading.position  # and never its layout, which a player cannot see
        if len(self.position.codes) > _MOST_INLINE_CELLS:
            context.budget.leave_loop()
            context.budget.deadline -= min(
                len(self.position.codes) * _REPLY_SECONDS_A_CELL, request.time_limit / 2
            )
        self.codes = np.frombuffer(self.position.codes, np.uint8)
        trust_flags = request.flags == "trust"
        rules, self.cell_places, self.rule_places = rules_of(self.position, request.topology, trust_flags)
        # Every total above the number of cells is equally impossible, and this one fits a machine word.
        total = None if request.mines is None else min(request.mines, rules.cell_count + 1)
        self.puzzle = Puzzle(rules, total, request.density or DEFAULT_DENSITY)
        self.inquiry = Inquiry(self.puzzle, request.engine, context, counting=method != "estimate")
        self.warnings = list(reading.warnings)
        if request.mines is not None and request.density is not None:
            self.warnings.append("`density` is ignored because `mines` is given.")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, Contradiction):
            raise self._impossible() from None

    def odds(self) -> Odds:
        odds = self.inquiry.odds(exact=self.method == "exact")
        if odds.mine_count_varies:
            self.warn_of_density()
        if self.inquiry.unconfirmed:
            self.warn("Time ran out before any layout was found, so this position may be impossible.")
        return odds

    def warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)

    def warn_of_density(self) -> None:
        if self.request.mines is None and self.request.density is None:
            self.warn(f"No `mines` or `density` was given, so chances assume a density of {DEFAULT_DENSITY}.")

    @property
    def neighbours(self) -> Ints:
        return neighbour_table(self.position.rows, self.position.cols, self.request.topology)

    def given_rules(self) -> Ints:
        """The rules that state a known mine."""
        return (self.codes[self.rule_places] >= COVERED).nonzero()[0].astype(np.int32)

    def assuming_safe(self, places: list[int]) -> "Scene":
        codes = self.codes.copy()
        codes[places] = SAFE
        position = Position(self.position.rows, self.position.cols, codes.tobytes())
        return scene_of(position, self.request.topology, self.request.mines, self.context)

    def prover(self) -> Prover:
        return Prover(self.puzzle, self.given_rules(), self.request.engine, self.context)

    def covered(self) -> Mask:
        """Which of the puzzle's cells are not given as mines."""
        codes = self.codes[self.cell_places]
        covered: Mask = codes == COVERED if self.request.flags == "trust" else codes != MINE
        return covered

    def flagged(self) -> Mask:
        flagged: Mask = self.codes[self.cell_places] == FLAG
        return flagged

    def at(self, places: Iterable[int]) -> list[Cell]:
        cols = self.position.cols
        return [_cell(place // cols, place % cols) for place in places]

    def cell(self, place: int) -> Cell:
        return cell_at(place, self.position.cols)

    def cells(self, chosen: Mask | Ints | list[int]) -> list[Cell]:
        return self.at(self.cell_places[chosen].tolist())

    def footer(self) -> dict[str, Any]:
        """The fields that every reply to a position has."""
        return {"warnings": self.warnings, "solver": report(self.context)}

    def conflict(self) -> Conflict:
        core = cpsat.minimal_conflict(self.puzzle, self.context)
        places = np.sort(self.rule_places[core.rules])
        is_clue = self.codes[places] < COVERED
        return Conflict(
            clues=self.at(places[is_clue].tolist()),
            mined=self.at(places[~is_clue].tolist()),
            uses_total=core.uses_total,
            minimal=core.minimal,
        )

    def _impossible(self) -> ImpossiblePosition:
        conflict = self.conflict()
        facts = [
            f"the {noun}{'s' * (len(cells) > 1)} at {name_cells(cells)}"
            for noun, cells in (("clue", conflict.clues), ("known mine", conflict.mined))
            if cells
        ]
        if conflict.uses_total:
            facts.append(f"the total of {str(self.request.mines)[:20]}")
        return ImpossiblePosition(
            f"no layout satisfies {' and '.join(facts)}", conflict=conflict.model_dump()
        )


def scene_of(position: Position, topology: Topology, mines: int | None, context: Context) -> Scene:
    """Of a position that sapper made itself."""
    seconds = min(context.budget.seconds, MAX_TIME_LIMIT)
    request = PositionRequest(board=position.lines(), mines=mines, topology=topology, time_limit=seconds)
    return Scene(request, context)


def cell_at(place: int, cols: int) -> Cell:
    return _cell(*divmod(place, cols))


@cache
def _cell(row: int, col: int) -> Cell:
    """Shared, since making a large board's cells takes longer than solving it."""
    return Cell(row=row, col=col)


def report(context: Context) -> SolverReport:
    return SolverReport(
        engines=sorted(context.engines),
        components=context.components,
        cache_hits=context.cache_hits,
        elapsed_ms=round(context.budget.elapsed() * 1000, 3),
    )


def name_cells(cells: list[Cell]) -> str:
    named = ", ".join(map(str, cells[:_MOST_CELLS_NAMED]))
    return named if len(cells) <= _MOST_CELLS_NAMED else f"{named} and {len(cells) - _MOST_CELLS_NAMED} more"
