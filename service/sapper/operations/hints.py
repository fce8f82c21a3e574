"""The next move."""

import numpy as np

from sapper.operations.guesses import guess_fields
from sapper.operations.scene import Scene, name_cells
from sapper.schemas.common import Strategy
from sapper.schemas.positions import Hint
from sapper.solver.rules import CLEAR, MINED, UNDECIDED


def hint_from(scene: Scene, strategy: Strategy) -> Hint:
    forced = scene.inquiry.forced(leaving_time=True)
    safe = forced.verdicts == CLEAR
    if wrong := scene.cells(safe & scene.flagged()):
        scene.warn(f"Flagged but safe: {name_cells(wrong)}.")
    known = {"safe": scene.cells(safe), "complete": forced.complete}
    if not (forced.verdicts == UNDECIDED).any():
        known["win_probability"] = 1.0
    if (forced.verdicts == MINED).all():
        return Hint(kind="done", reason="Nothing is left to probe.", exact=True, **known, **scene.footer())
    if safe.any():
        unflagged = safe & ~scene.flagged()
        (move,) = scene.cells([int(np.argmax(unflagged if unflagged.any() else safe))])
        reason = f"{move} is safe: no layout that fits has a mine there."
        return Hint(
            kind="safe", move=move, mine_probability=0, reason=reason, exact=True, **known, **scene.footer()
        )
    odds = scene.odds()
    guess = guess_fields(scene, odds, strategy, forced.complete)
    return Hint(kind="guess", exact=not odds.margin, **guess, **known, **scene.footer())
