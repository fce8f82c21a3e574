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
from sapper.solver.kernel.structs import Floats, Ints, Longs, Struct, array
from sapper.solver.kernel.workspace import DONE, IMPOSSIBLE, Workspace

MAX_CANDIDATES: Final = 24
_FOLLOW_UPS: Final = 5  # candidates for the move after
_NEARLY_AS_SAFE: Final = 0.88
_NEGLIGIBLE: Final = 0.003  # the share of a cell's outcomes that may go unexamined
_WORTH_FOLLOWING: Final = 0.03
_CLOSE: Final = 0.985
DEAD: Final = -1.0  # as a score


class Lookahead(Struct):
    finalists: int  # how many close candidates get a second move of look-ahead
    effort_left: int
    ceiling: float  # the best value yet of an outcome other than "no new mine"
    progress: float  # of the cell last scored: the chance that, if safe, it proves another safe
    twins: Twins
    outlook: Outlook
    # Row 0 is for this move, and row 1 for the next.
    counts: Longs = array(2)
    places: Ints = array(2, MAX_CANDIDATES + 1)
    safeties: Floats = array(2, MAX_CANDIDATES + 1)
    scores: Floats = array(2, MAX_CANDIDATES + 1)
    progresses: Floats = array(MAX_CANDIDATES)


@kernel
def _list_candidates(view: View, work: Workspace, ahead: Lookahead, ply: int, most: int) -> None:
    """The live cells that look best at a glance, by the last count."""
    ahead.counts[ply], safest, interiors_seen = 0, 0.0, 0
    for place in range(view.places):
        safety = 1 - chance_at(view, work, place)
        if view.codes[place] != COVERED or safety == 0 or safety < _NEARLY_AS_SAFE * safest:
            continue
        live, opening, doubt = survey(view, work, ahead.outlook, place)
        if doubt == 0 and safety < 1 and view.undecided_around[place] > 3:
            # Far from any clue, one cell with so many neighbours is much like another.
            live &= not interiors_seen >> view.undecided_around[place] & 1
            interiors_seen |= 1 << view.undecided_around[place]
        if live:
            safest = max(safest, safety)
            glance = safety * (1 + 0.12 * opening + 0.03 * min(doubt, 0.5)) + (safety == 1)
            _insert(ahead, ply, most, place, safety, glance)
    ahead.effort_left -= 30 * view.places
    if safest == 1:
        ahead.counts[ply] = 1  # a safe cell needs no alternatives


@kernel
def _insert(ahead: Lookahead, ply: int, most: int, place: int, safety: float, score: float) -> None:
    slot = ahead.counts[ply]
    while slot and ahead.scores[ply, slot - 1] < score - 1e-12:
        _swap(ahead, ply, slot)
        slot -= 1
    ahead.places[ply, slot], ahead.safeties[ply, slot], ahead.scores[ply, slot] = place, safety, score
    ahead.counts[ply] = min(ahead.counts[ply] + 1, most)


@kernel
def _swap(ahead: Lookahead, ply: int, slot: int) -> None:
    """Exchange a candidate with the one before it."""
    places, safeties, scores = ahead.places[ply], ahead.safeties[ply], ahead.scores[ply]
    places[slot], places[slot - 1] = places[slot - 1], places[slot]
    safeties[slot], safeties[slot - 1] = safeties[slot - 1], safeties[slot]
    scores[slot], scores[slot - 1] = scores[slot - 1], scores[slot]
    if ply == 0:
        ahead.progresses[slot], ahead.progresses[slot - 1] = (
            ahead.progresses[slot - 1],
            ahead.progresses[slot],
        )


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
def _score(
    view: View,
    work: Workspace,
    ahead: Lookahead,
    ply: int,
    slot: int,
    log_weight: float,
    rival: float,
    deep: bool,
) -> float:
    """A candidate's chance of winning, roughly if below `rival`; or DEAD; or 0 if out of effort."""
    question, place, safety = work.question, ahead.places[ply, slot], ahead.safeties[ply, slot]
    cells, spare, rules = question.cell_count, question.spare_count, question.rule_count
    shown = suppose_safe(view, work, place)
    seen = wins = progress = 0.0
    for mines in range(view.undecided_around[place] + 1):
        question.needs[shown] = mines
        status = count(work, ahead.effort_left)
        ahead.effort_left = work.meter.left - 3000 - 30 * question.cell_count
        if status == IMPOSSIBLE:
            continue
        if status != DONE:
            seen = ahead.effort_left = 0
            break
        outcome_weight = work.answer.log_weight
        chance, value = (
            math.exp(outcome_weight - log_weight),
            appraise(view, work, ahead.twins, ahead.outlook),
        )
        progress += chance * (ahead.outlook.safe_count > 0)
        if mines:
            ahead.ceiling = max(ahead.ceiling, value)
        if deep and ply == 0 and chance > _WORTH_FOLLOWING * safety:
            _list_candidates(view, work, ahead, 1, _FOLLOW_UPS)
            best = 0.0
            # A recursive call needs exactly the annotated types, and no constants, to load from disk.
            for follow_up in range(ahead.counts[1]):
                best = max(best, _score(view, work, ahead, ply + 1, follow_up, outcome_weight, best, deep))
            value = best or value
        seen += chance
        wins = DEAD if chance > safety * (1 - 1e-9) else wins + chance * value
        if seen > safety * (1 - _NEGLIGIBLE) or wins + (safety - seen) * ahead.ceiling < rival:
            break
    question.cell_count, question.spare_count, question.rule_count = cells, spare, rules
    view.codes[place] = COVERED
    ahead.progress = progress / seen if seen else 0.0
    if seen > safety * (1 - _NEGLIGIBLE):
        return DEAD if wins == DEAD else wins * safety / seen
    return min(wins * safety / seen, wins + (safety - seen) * ahead.ceiling) if seen else 0.0


@entry
def rank_guesses(view: View, work: Workspace, ahead: Lookahead, effort: int) -> int:
    """Leave the best guesses first in row 0, after a count. Returns how many were scored."""
    log_weight, ahead.effort_left, ahead.ceiling = work.answer.log_weight, effort, 0.0
    _list_candidates(view, work, ahead, 0, MAX_CANDIDATES)
    scored = _rank(view, work, ahead, ahead.counts[0], log_weight, False)
    close = 0
    while close < min(scored, ahead.finalists) and ahead.scores[0, close] > _CLOSE * ahead.scores[0, 0]:
        close += 1
    # A second look must see all the finalists, or its scores cannot be compared.
    if close > 1 and ahead.effort_left > 4 * (effort - ahead.effort_left):
        _rank(view, work, ahead, close, log_weight, True)
    return scored


@kernel
def _rank(view: View, work: Workspace, ahead: Lookahead, count: int, log_weight: float, deep: bool) -> int:
    """Score the first `count` candidates, sorting as it goes. Returns how many are live and were scored."""
    live = 0
    for slot in range(count):
        rival = _CLOSE * ahead.scores[0, 0] if slot and not deep else 0.0
        score = _score(view, work, ahead, 0, slot, log_weight, rival, deep)
        if ahead.effort_left <= 0:
            break
        ahead.scores[0, slot], ahead.progresses[slot] = score, ahead.progress
        live += score > 0
        for later in range(slot, 0, -1):
            if ahead.scores[0, later] <= ahead.scores[0, later - 1] * (1 + 1e-9):
                break
            _swap(ahead, 0, later)
    return live
