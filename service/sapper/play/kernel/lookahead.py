"""Rank guesses by solving again for each number that each could show."""

import math
from typing import Final

from sapper.board.position import COVERED, SAFE
from sapper.play.kernel.deducing import add_rule_around, chance_at, enrol
from sapper.play.kernel.outlook import Outlook, appraise, survey
from sapper.play.kernel.twins import Twins
from sapper.play.kernel.view import View
from sapper.solver.kernel.compiling import entry, kernel
from sapper.solver.kernel.counting import count
from sapper.solver.kernel.structs import Floats, Ints, Struct, array
from sapper.solver.kernel.workspace import DONE, IMPOSSIBLE, Workspace

MAX_CANDIDATES: Final = 24
_NEARLY_AS_SAFE: Final = 0.88
_CLOSE: Final = 0.985  # a candidate is dropped once it cannot come this near the best
_NEGLIGIBLE: Final = 0.003  # the share of a cell's outcomes that may go unexamined


class Lookahead(Struct):
    effort_left: int
    # The best value so far of an outcome with a new mine. It is no true bound, so it favours the candidates
    # that looked best at a glance, which are likelier to open an area. That wins more than a true one.
    ceiling: float
    twins: Twins
    outlook: Outlook
    # The candidates, best first.
    count: int
    places: Ints = array(MAX_CANDIDATES)
    safeties: Floats = array(MAX_CANDIDATES)
    scores: Floats = array(MAX_CANDIDATES)
    progresses: Floats = array(MAX_CANDIDATES)  # the chance that, if safe, it proves another cell safe


@kernel
def _list_candidates(view: View, work: Workspace, ahead: Lookahead) -> None:
    """The live cells that look best at a glance, by the last count."""
    ahead.count, safest, interiors_seen = 0, 0.0, 0
    for place in range(view.places):
        safety = 1 - chance_at(view, work, place)
        if view.codes[place] != COVERED or safety == 0 or safety < _NEARLY_AS_SAFE * safest:
            continue
        live, opening, doubt = survey(view, work, ahead.outlook, place)
        if doubt == 0 and view.undecided_around[place] > 3:
            # Far from any clue, one cell with so many neighbours is much like another.
            live &= not interiors_seen >> view.undecided_around[place] & 1
            interiors_seen |= 1 << view.undecided_around[place]
        if live:
            safest, last = max(safest, safety), ahead.count
            ahead.places[last], ahead.safeties[last] = place, safety
            ahead.scores[last] = safety * (1 + 0.12 * opening + 0.03 * min(doubt, 0.5))
            _move_up(ahead, last)
            ahead.count = min(last + 1, MAX_CANDIDATES)


@kernel
def _move_up(ahead: Lookahead, slot: int) -> None:
    """Put a candidate in its place among those before it."""
    while slot and ahead.scores[slot] > ahead.scores[slot - 1] + 1e-9:
        ahead.places[slot], ahead.places[slot - 1] = ahead.places[slot - 1], ahead.places[slot]
        for column in ahead.safeties, ahead.scores, ahead.progresses:
            column[slot], column[slot - 1] = column[slot - 1], column[slot]
        slot -= 1


@entry
def suppose_safe(view: View, work: Workspace, place: int) -> int:
    """Add rules for a probe of this cell. Returns the rule whose need is the new mines that it shows."""
    question = work.question
    rule = question.rule_count
    question.cells[question.starts[rule]], question.needs[rule] = enrol(view, work, place), 0
    question.starts[rule + 1], question.rule_count = question.starts[rule] + 1, rule + 1
    view.codes[place] = SAFE
    add_rule_around(view, work, place, 0)
    return rule + 1


@kernel
def _score(view: View, work: Workspace, ahead: Lookahead, slot: int, log_weight: float, rival: float) -> None:
    """Score a candidate: roughly, once it cannot beat `rival`; and 0 if it is dead."""
    question, place, safety = work.question, ahead.places[slot], ahead.safeties[slot]
    cells, spare, rules = question.cell_count, question.spare_count, question.rule_count
    shown = suppose_safe(view, work, place)
    seen = score = progress = 0.0
    for mines in range(view.undecided_around[place] + 1):
        question.needs[shown] = mines
        status = count(work, ahead.effort_left)
        ahead.effort_left = work.meter.left - 3000 - 30 * question.cell_count if status <= IMPOSSIBLE else 0
        if status == DONE:
            chance = math.exp(work.answer.log_weight - log_weight)
            seen += chance
            if chance < safety * (1 - 1e-9):
                value = appraise(view, work, ahead.twins, ahead.outlook)
                score += chance * value
                progress += chance * ahead.outlook.has_safe_cell
                ahead.ceiling = max(ahead.ceiling, value if mines else 0.0)
        if (
            ahead.effort_left <= 0
            or seen > safety * (1 - _NEGLIGIBLE)
            or score + (safety - seen) * ahead.ceiling < rival
        ):
            break
    question.cell_count, question.spare_count, question.rule_count = cells, spare, rules
    view.codes[place] = COVERED
    ahead.progresses[slot] = progress / seen if seen else 0.0
    ahead.scores[slot] = min(score * safety / seen, score + (safety - seen) * ahead.ceiling) if seen else 0.0


@entry
def rank_guesses(view: View, work: Workspace, ahead: Lookahead, effort: int) -> int:
    """Sort the candidates, after a count. Returns how many are live and were scored within `effort`."""
    log_weight, ahead.effort_left, ahead.ceiling = work.answer.log_weight, effort, 0.0
    _list_candidates(view, work, ahead)
    live = 0
    for slot in range(ahead.count):
        _score(view, work, ahead, slot, log_weight, _CLOSE * ahead.scores[0] if slot else 0.0)
        if ahead.effort_left <= 0:
            break
        live += ahead.scores[slot] > 0
        _move_up(ahead, slot)
    return live
