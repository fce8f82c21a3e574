"""The next move, with as much said about it as was asked."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sapper.board.position import COVERED, FLAG
from sapper.operations.explanations import Narrator
from sapper.operations.guesses import guess_fields
from sapper.operations.scene import Scene, name_cells
from sapper.schemas.common import Strategy
from sapper.schemas.positions import Detail, Hint
from sapper.solver.rules import CLEAR, UNDECIDED, Verdicts


def hint_from(scene: Scene, strategy: Strategy, detail: Detail = "move", explain: bool = False) -> Hint:
    verdicts, complete = scene.inquiry.forced(leaving_time=True)
    safe = np.flatnonzero(verdicts == CLEAR)
    if len(safe):
        fields = _safe_fields(scene, verdicts, safe, detail, explain)
    elif UNDECIDED in verdicts:
        fields = _guess_fields(scene, strategy, detail, complete)
    else:
        fields = {"kind": "done", "reason": "Nothing is left to probe."}
    if UNDECIDED not in verdicts:
        fields["win_probability"] = 1.0
    return Hint(complete=complete, **fields, **scene.footer())


def _safe_fields(
    scene: Scene, verdicts: Verdicts, safe: NDArray[np.intp], detail: Detail, explain: bool
) -> dict[str, Any]:
    if detail == "exists":
        return {"kind": "safe", "reason": "There is a safe cell. You need not guess."}
    with scene.prover() as prover:
        prover.prove(verdicts, until_safe=True)
        proof, narrator = prover.easiest_safe_proof(), Narrator(scene, prover)
        told = list(proof.items())[0 if explain else -1 :]
        steps = [narrator.step(number, inference) for number, inference in told]
    rules = sorted({rule for inference in proof.values() for rule in inference.rules})
    uses_total = any(inference.kind == "total" for inference in proof.values())
    fields: dict[str, Any] = {
        "kind": "safe",
        "clues": scene.at(scene.rule_places[rules].tolist()),
        "uses_total": uses_total,
    }
    if detail == "area":
        where = [name_cells(fields["clues"]), "the mine total" * uses_total]
        look = (
            f"Look at {' and '.join(filter(None, where))}."
            if proof
            else "Time ran out before its proof was found."
        )
        return fields | {"reason": f"There is a safe cell. {look}"}
    fields |= {"safe": scene.cells(safe), "mine_probability": 0.0, "steps": steps if explain else None}
    if FLAG in scene.position.codes and (wrong := scene.cells((verdicts == CLEAR) & scene.flagged())):
        scene.warn(f"Flagged but safe: {name_cells(wrong)}.")
    if not proof:  # time ran out
        move = fields["safe"][0]
        return fields | {"move": move, "reason": f"{move} is safe: no layout that fits has a mine there."}
    earlier = [cell for inference in list(proof.values())[:-1] for cell in inference.mined]
    lead = f"The clues show {'mines' if len(earlier) > 1 else 'a mine'} at {name_cells(scene.cells(sorted(earlier)))}. "
    return fields | {"move": steps[-1].safe[0], "reason": lead * bool(earlier) + steps[-1].text}


def _guess_fields(scene: Scene, strategy: Strategy, detail: Detail, complete: bool) -> dict[str, Any]:
    lead = "No cell is safe." if complete else "No cell was proved safe in time."
    if detail == "exists":
        return {"kind": "guess", "reason": lead + " You must guess." * complete}
    odds = scene.odds()
    fields = guess_fields(scene, odds, strategy)
    fields |= {"kind": "guess", "exact": not odds.margin, "reason": f"{lead} {fields['reason']}"}
    if detail == "move":
        return fields
    clues = []
    if move := fields.get("move"):
        around = scene.neighbours[move.row * scene.position.cols + move.col].tolist()
        clues = scene.at(place for place in around if place >= 0 and scene.codes[place] < COVERED)
    where = f" The best guess is beside {name_cells(clues)}." if clues else " The best guess touches no clue."
    return {"kind": "guess", "exact": not odds.margin, "clues": clues, "reason": lead + where * bool(move)}
