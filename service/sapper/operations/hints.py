"""The next move, and the reason for it in plain words."""

import numpy as np

from sapper.operations.scene import Scene
from sapper.schemas.positions import Hint
from sapper.solver.answers import Forced
from sapper.solver.rules import CLEAR, MINED, Odds


def hint_from(scene: Scene, forced: Forced, odds: Odds | None) -> Hint:
    """`odds` may be left out when a cell is proved safe."""
    safe = forced.verdicts == CLEAR
    known = {"safe": scene.cells(safe), "complete": forced.complete, **scene.footer()}
    if odds is None or safe.any():
        unflagged = safe & ~scene.flagged()
        (move,) = scene.cells([int(np.argmax(unflagged if unflagged.any() else safe))])
        reason = f"{move} is safe: no layout that fits has a mine there."
        return Hint(kind="safe", move=move, mine_probability=0, reason=reason, exact=True, **known)
    if (forced.verdicts == MINED).all():
        reason = "Nothing is left to probe."
        return Hint(kind="done", move=None, mine_probability=None, reason=reason, exact=True, **known)
    cell = int(np.argmin(odds.chances))
    (move,), risk = scene.cells([cell]), float(odds.chances[cell])
    reason = f"No cell is safe. {move} has the lowest risk, {risk:.1%}."
    return Hint(kind="guess", move=move, mine_probability=risk, reason=reason, exact=not odds.margin, **known)
