"""Play layouts by logic alone, on the clock."""

from collections.abc import Callable
from typing import Final, NamedTuple, Self

import numpy as np

from sapper.board.grid import Topology, neighbour_table
from sapper.board.position import COVERED, MINE, Position
from sapper.errors import InvalidInput
from sapper.play.kernel import clearing
from sapper.play.kernel.clearing import CHAIN, CLEARED, COSTLY, PAUSED, TOTAL, Player
from sapper.play.kernel.view import PROVED_SAFE, mark, set_grid
from sapper.schemas.common import Cell
from sapper.schemas.layouts import LayoutGrade
from sapper.schemas.proofs import RULES, Difficulty
from sapper.solver import quick
from sapper.solver.context import Context
from sapper.solver.inquiry import Inquiry
from sapper.solver.kernel.meter import MILLISECOND
from sapper.solver.lending import Lender
from sapper.solver.rules import CLEAR, UNDECIDED, Layout, Puzzle

_MOST_INLINE_CELLS: Final = 1024
_INLINE_EFFORT: Final = MILLISECOND
_LIGHT_EFFORT: Final = 50 * MILLISECOND
_EFFORT_BETWEEN_LOOKS: Final = MILLISECOND  # at the clock

_players: Final = Lender(Player)


class Field(NamedTuple):
    """A grid, and its first probe."""

    rows: int
    cols: int
    topology: Topology
    start: Cell

    def start_place(self) -> int:
        if self.start.row >= self.rows or self.start.col >= self.cols:
            raise InvalidInput(
                f"start: {self.start!s:.40} is off a board of {self.rows} rows and {self.cols} columns"
            )
        return self.start.row * self.cols + self.start.col


class Replay:
    """A context manager that holds a player for one field. Running out of time raises OutOfTime."""

    def __init__(self, field: Field, context: Context) -> None:
        self.field, self.context = field, context
        self.start, self.places = field.start_place(), field.rows * field.cols
        if self.places > _MOST_INLINE_CELLS:
            context.budget.leave_loop()
        self.neighbours = neighbour_table(field.rows, field.cols, field.topology)

    def __enter__(self) -> Self:
        self.player = _players.take()
        self._memory = quick.workspaces.take()
        self.work = self._memory.work
        self.player.start, self.player.spent = self.start, 0
        set_grid(self.player.sight, self.neighbours, self.field.cols)
        return self

    def __exit__(self, *error: object) -> None:
        quick.workspaces.give_back(self._memory)
        _players.give_back(self.player)

    def allow(self, hardest: Difficulty, *, graded: bool = False) -> None:
        """Set the steps that the player may take."""
        self.player.uses_pairs, self.player.graded = hardest != "easy", graded
        self.player.counts_within = self.places if hardest == "hard" else 0

    def clears(self, layout: Layout) -> bool:
        """Play a layout from its first probe."""
        self.player.game.mined[: self.places] = layout
        clearing.start_over(self.player)
        return self.play_on()

    def play_on(self) -> bool:
        """Whether logic finishes the game in hand."""
        while (
            status := self.run(lambda pause_at: clearing.play(self.player, self.work, pause_at))
        ) == COSTLY:
            if not ((self.player.graded and self._prove(CHAIN)) or self._prove(TOTAL)):
                break
        return status == CLEARED

    def run(self, stage: Callable[[int], int]) -> int:
        """Resume a stage until it ends. Pauses change nothing, so neither does the machine's load."""
        budget = self.context.budget
        while True:
            budget.check()
            spent = self.player.spent
            if spent > _LIGHT_EFFORT:
                budget.go_heavy()
            elif spent > _INLINE_EFFORT:
                budget.leave_loop()
            if (status := stage(spent + _EFFORT_BETWEEN_LOOKS)) != PAUSED:
                return status

    def layout(self) -> Layout:
        return self.player.game.mined[: self.places].astype(np.bool_)

    def position(self) -> Position:
        return Position(self.field.rows, self.field.cols, self.player.sight.codes[: self.places].tobytes())

    def difficulty(self) -> Difficulty:
        _, pairs, chains, totals = self.player.steps[: len(RULES)].tolist()
        return "hard" if chains or totals else "medium" if pairs else "easy"

    def grade(self) -> LayoutGrade:
        """Of the game just cleared."""
        steps = dict(zip(RULES, self.player.steps.tolist(), strict=False))
        return LayoutGrade.of(steps, three_bv=clearing.three_bv(self.player))

    def _prove(self, kind: int) -> bool:
        """Take a step that is too costly for the player, with the whole solver. False if no cell is safe."""
        self.context.budget.leave_loop()
        view = self.player.sight
        rules, places, _ = quick.rules_of(self.position(), self.field.topology, False)
        puzzle = Puzzle(rules, view.total if kind == TOTAL else None)
        verdicts, complete = Inquiry(puzzle, "auto", self.context).forced()
        for cell in np.flatnonzero((verdicts != UNDECIDED) & (view.codes[places] == COVERED)):
            mark(view, int(places[cell]), PROVED_SAFE if verdicts[cell] == CLEAR else MINE)
        if view.to_probe_count:
            self.player.steps[kind] += 1
        elif not complete:
            raise self.context.budget.exhausted()
        return view.to_probe_count > 0
