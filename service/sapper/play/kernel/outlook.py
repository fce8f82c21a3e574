"""How good a position is, from one count: the safety of the next move, less its likely coin flips."""

import math
from typing import Final

from sapper.board.position import COVERED
from sapper.play.kernel.deducing import cell_at, chance_at
from sapper.play.kernel.twins import Twins, chance_of_flip
from sapper.play.kernel.view import View
from sapper.solver.kernel.compiling import entry, kernel
from sapper.solver.kernel.structs import Longs, Struct, array
from sapper.solver.kernel.workspace import MAX_CELLS, NONE, Workspace

# The first two are the weights of David Hill's record-holding solver. Fitted ones measured worse.
_SECOND_BEST: Final = 0.2
_DOMINO_POWER: Final = 0.9
_BOX_POWER: Final = 0.5


class Outlook(Struct):
    """A live cell is one that can show more than one number."""

    has_safe_cell: bool  # a live one, in the position last appraised
    stamp: int
    stamps: Longs = array(MAX_CELLS)


@kernel
def survey(view: View, work: Workspace, outlook: Outlook, place: int) -> tuple[bool, float, float]:
    """Whether a cell seems live, its chance of showing no new mine, and the doubt around it."""
    outlook.stamp += 1
    outlook.stamps[place] = outlook.stamp
    opening, doubt, expected, beside_free = 1.0, 0.0, 0.0, False
    for near in view.neighbours[place, : view.degrees[place]]:
        chance = chance_at(view, work, near)
        if 0 < chance < 1:
            outlook.stamps[near] = outlook.stamp
            free = cell_at(view, work, near) == NONE
            opening *= 1 - chance
            doubt += 0.0 if free else chance * (1 - chance)
            expected += chance
            beside_free |= free
    # A dead cell's neighbours, with or without it, hold a fixed number of mines.
    whole = _is_whole(expected) or _is_whole(expected + chance_at(view, work, place))
    return beside_free or not whole or not _rules_cover_neighbours(view, work, outlook, place), opening, doubt


@kernel
def _is_whole(number: float) -> bool:
    return abs(number - math.floor(number + 0.5)) < 1e-9


@kernel
def _rules_cover_neighbours(view: View, work: Workspace, outlook: Outlook, place: int) -> bool:
    """Does each stamped neighbour lie in a rule whose undecided cells are all stamped?"""
    question, residue = work.question, work.residue
    for near in view.neighbours[place, : view.degrees[place]]:
        if outlook.stamps[near] == outlook.stamp:
            cell, covered = cell_at(view, work, near), False
            for rule in residue.rules[residue.starts[cell] : residue.starts[cell + 1]]:
                inside = True
                for other in question.cells[question.starts[rule] : question.starts[rule + 1]]:
                    stamped = outlook.stamps[view.place_of[other]] == outlook.stamp
                    inside &= stamped or not 0 < work.answer.chances[other] < 1
                covered |= inside
            if not covered:
                return False
    return True


@entry
def appraise(view: View, work: Workspace, twins: Twins, outlook: Outlook) -> float:
    """From 0 to 1, for the position just counted."""
    lowest, second = _lowest_live_risks(view, work, outlook)
    outlook.has_safe_cell = lowest == 0
    dominoes = boxes = 1.0
    for twin in range(twins.count):
        survival = 1 - 0.5 * chance_of_flip(view, work, twins, twin)
        dominoes *= survival if twins.sizes[twin] == 2 else 1.0
        boxes *= survival if twins.sizes[twin] == 4 else 1.0
    safety = 1 - (1 - _SECOND_BEST) * lowest - _SECOND_BEST * second
    return safety * dominoes**_DOMINO_POWER * boxes**_BOX_POWER  # type: ignore[no-any-return]


@kernel
def _lowest_live_risks(view: View, work: Workspace, outlook: Outlook) -> tuple[float, float]:
    """Each is at most a half, the worst that a last coin flip can be."""
    if work.answer.log_layouts < 1e-9:  # solved
        return 0.0, 0.0
    free_risk, free = min(work.answer.free_chance, 0.5), work.frontier.free_count
    lowest, second = free_risk if free > 0 else 0.5, free_risk if free > 1 else 0.5
    for cell in range(work.question.cell_count):
        place, risk = view.place_of[cell], work.answer.chances[cell]
        if risk < second and view.codes[place] == COVERED and survey(view, work, outlook, place)[0]:
            lowest, second = min(lowest, risk), max(lowest, risk)
    return lowest, second
