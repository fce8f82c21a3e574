"""How good a position is: its chance of being won, estimated from one count.

A formula gives the first estimate, from the safest next moves and the likely coin flips. A small
network, fitted to self-play by benchmarks/fit.py, corrects it.
"""

import math
from typing import Final

from sapper.board.position import COVERED
from sapper.play.kernel.deducing import cell_at, chance_at
from sapper.play.kernel.twins import Twins, chance_of_flip
from sapper.play.kernel.view import View
from sapper.solver.kernel.compiling import entry, kernel
from sapper.solver.kernel.structs import Floats, Longs, Struct, array
from sapper.solver.kernel.workspace import MAX_CELLS, NONE, Workspace

FEATURES: Final = 26
HIDDEN: Final = 24
_RISKS_KEPT: Final = 3


class Outlook(Struct):
    fitted: bool  # whether to use the network
    hidden_weights: Floats = array(FEATURES, HIDDEN)
    output_weights: Floats = array(HIDDEN)
    hidden: Floats = array(HIDDEN)
    # Of the position last appraised. A live cell is one that can show more than one number.
    safe_count: int  # of live cells
    safe_openings: float  # how many of those are expected to show no new mine
    safe_reach: float  # how much doubt there is among their neighbours on the frontier
    risks: Floats = array(_RISKS_KEPT)  # the lowest among the other live cells
    best_opening: float  # the best chance that one of those is safe and shows no new mine
    doubt: float  # summed over the frontier
    frontier: int
    domino_loss: float  # the log of the chance of surviving all such coin flips
    box_loss: float
    formula: float  # the log of the first estimate
    features: Floats = array(FEATURES)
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
    """The chance of winning from the position just counted."""
    _scan_frontier(view, work, outlook)
    dominoes = boxes = 1.0
    for twin in range(twins.count):
        survival = 1 - 0.5 * chance_of_flip(view, work, twins, twin)
        dominoes *= survival if twins.sizes[twin] == 2 else 1.0
        boxes *= survival if twins.sizes[twin] == 4 else 1.0
    outlook.domino_loss, outlook.box_loss = math.log(dominoes), math.log(boxes)
    best = 0.0 if outlook.safe_count else outlook.risks[0]
    second = 0.0 if outlook.safe_count > 1 else outlook.risks[1 - min(outlook.safe_count, 1)]
    outlook.formula = (
        math.log(1 - 0.8 * best - 0.2 * second) + 0.9 * outlook.domino_loss + 0.5 * outlook.box_loss
    )
    _describe(view, work, outlook)
    return math.exp(outlook.formula + (_correction(outlook) if outlook.fitted else 0.0))


@kernel
def _scan_frontier(view: View, work: Workspace, outlook: Outlook) -> None:
    free_chance, free = work.answer.free_chance, work.frontier.free_count
    outlook.safe_count, outlook.frontier = free if free_chance == 0 else 0, 0
    outlook.safe_openings = outlook.safe_reach = outlook.best_opening = outlook.doubt = 0.0
    for rank in range(_RISKS_KEPT):
        outlook.risks[rank] = min(free_chance, 0.5) if rank < free and free_chance else 0.5
    for cell in range(work.question.cell_count):
        place, chance = view.place_of[cell], work.answer.chances[cell]
        if view.codes[place] != COVERED or chance == 1:
            continue
        outlook.frontier += chance > 0
        outlook.doubt += chance * (1 - chance)
        if chance > outlook.risks[_RISKS_KEPT - 1]:
            continue
        live, opening, doubt = survey(view, work, outlook, place)
        if live and chance == 0:
            outlook.safe_count += 1
            outlook.safe_openings += opening
            outlook.safe_reach += doubt
        elif live:
            outlook.best_opening = max(outlook.best_opening, (1 - chance) * opening)
            for rank in range(_RISKS_KEPT):
                outlook.risks[rank], chance = (
                    min(outlook.risks[rank], chance),
                    max(outlook.risks[rank], chance),
                )
    if work.answer.log_layouts < 1e-9:  # solved
        outlook.safe_count += 2


@kernel
def _free_corners(view: View, work: Workspace) -> int:
    count = 0
    for corner in (0, view.cols - 1, view.places - view.cols, view.places - 1):
        count += view.codes[corner] == COVERED and cell_at(view, work, corner) == NONE
    return count


@kernel
def _describe(view: View, work: Workspace, outlook: Outlook) -> None:
    """The network's inputs, each between about -1 and 1."""
    free, safe, entropy = work.frontier.free_count, outlook.safe_count, work.answer.log_layouts
    stuck, risks = 1.0 * (safe == 0), outlook.risks
    features = (
        1.0,
        stuck,
        1.0 * (safe == 1),
        1 / (1.0 + safe),
        math.exp(-outlook.safe_openings),
        1 / (1 + outlook.safe_reach),
        5 * risks[0],
        5 * risks[1],
        5 * risks[2],
        5 * risks[0] * stuck,
        5 * risks[1] * stuck,
        2 * outlook.best_opening,
        outlook.domino_loss,
        outlook.box_loss,
        5 * min(work.answer.free_chance, 0.5) - 1 if free else 0.0,
        free / 300,
        free / (free + 30.0),
        free / (free + 3.0),
        outlook.frontier / 40,
        outlook.frontier / (outlook.frontier + 8.0),
        outlook.doubt / 8,
        entropy / 150,
        entropy / (entropy + 15),
        entropy / (entropy + 2),
        work.frontier.component_count / 4,
        _free_corners(view, work) / 3,
    )
    for i in range(FEATURES):
        outlook.features[i] = features[i]


@kernel
def _correction(outlook: Outlook) -> float:
    for unit in range(HIDDEN):
        outlook.hidden[unit] = 0.0
    for i in range(FEATURES):
        for unit in range(HIDDEN):
            outlook.hidden[unit] += outlook.features[i] * outlook.hidden_weights[i, unit]
    correction = 0.0
    for unit in range(HIDDEN):
        correction += outlook.output_weights[unit] * outlook.hidden[unit] / (1 + abs(outlook.hidden[unit]))
    return correction
