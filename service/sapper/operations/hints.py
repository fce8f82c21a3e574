"""The next move, and the reason for it in plain words."""

import numpy as np

from sapper.operations.scene import Scene, name_cells
from sapper.schemas.positions import Hint
from sapper.solver.rules import CLEAR, MINED


def hint_from(scene: Scene) -> Hint:
    forced = scene.inquiry.forced(leaving_time=True)
    safe = forced.verdicts == CLEAR
    if wrong := scene.cells(safe & scene.flagged()):
        scene.warn(f"Flagged but safe: {name_cells(wrong)}.")
    odds = None if safe.any() else scene.odds()
    known = {"safe": scene.cells(safe), "complete": forced.complete, **scene.footer()}
    if odds is None:
        unflagged = safe & ~scene.flagged()
        (move,) = scene.cells([int(np.argmax(unflagged if unflagged.any() else safe))])
        reason = f"{move} is safe: no layout that fits has a mine there."
        return Hint(kind="safe", move=move, mine_probability=0, reason=reason, exact=True, **known)
    if (forced.verdicts == MINED).all():
        reason = "Nothing is left to probe."
        return Hint(kind="done", move=None, mine_probability=None, reason=reason, exact=True, **known)
    cell = int(np.argmin(odds.chances))
    (move,), risk = scene.cells([cell]), float(odds.chances[cell])
    lead = "No cell is safe." if forced.complete else "No cell was proved safe in time."
    reason = f"{lead} {move} has the lowest {'estimated ' * bool(odds.margin)}risk, {risk:.1%}."
    return Hint(kind="guess", move=move, mine_probability=risk, reason=reason, exact=not odds.margin, **known)
