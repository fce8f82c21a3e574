"""The next move, with as much said about it as was asked."""

from typing import Any, Final

from sapper.board.position import COVERED, FLAG
from sapper.operations.explanations import Narrator
from sapper.operations.guesses import guess_fields
from sapper.operations.scene import Scene, name_cells
from sapper.schemas.common import Cell, Strategy
from sapper.schemas.positions import Detail, Hint
from sapper.solver.rules import CLEAR, UNDECIDED, Verdicts

_UNDECIDED_BYTE: Final = UNDECIDED % 256


def hint_from(scene: Scene, strategy: Strategy, detail: Detail = "move", explain: bool = False) -> Hint:
    verdicts, complete = scene.inquiry.forced(leaving_time=True)
    known = verdicts.tobytes()  # searching bytes is far quicker than searching an array
    if CLEAR in known:
        fields = _safe_fields(scene, verdicts, detail, explain)
    elif _UNDECIDED_BYTE in known:
        fields = _guess_fields(scene, strategy, detail, complete)
    else:
        fields = {"kind": "done", "reason": "Nothing is left to probe."}
    if _UNDECIDED_BYTE not in known:
        fields["win_probability"] = 1.0
    return Hint(complete=complete, **fields, **scene.footer())


def _safe_fields(scene: Scene, verdicts: Verdicts, detail: Detail, explain: bool) -> dict[str, Any]:
    if detail == "exists":
        return {"kind": "safe", "reason": "There is a safe cell. You need not guess."}
    safe = scene.cells(verdicts == CLEAR)
    fields: dict[str, Any] = {"kind": "safe", "safe": safe, "mine_probability": 0.0} | (
        _proof_fields(scene, verdicts, explain)
        or {"move": safe[0], "reason": f"{safe[0]} is safe: no layout that fits has a mine there."}
    )
    if detail == "area":
        return _area_fields(fields.get("clues", []), fields.get("uses_total", False))
    if FLAG in scene.position.codes and (wrong := scene.cells((verdicts == CLEAR) & scene.flagged())):
        scene.warn(f"Flagged but safe: {name_cells(wrong)}.")
    return fields


def _proof_fields(scene: Scene, verdicts: Verdicts, explain: bool) -> dict[str, Any]:
    """Empty if time ran out."""
    with scene.prover() as prover:
        prover.prove(verdicts, until_safe=True)
        if (proof := prover.easiest_safe_proof()) is None:
            return {}
        narrator, last = Narrator(scene, prover), prover.step(proof.steps[-1])
        reason = narrator.sentence(proof.steps[-1], last)
        if mines := scene.cells(proof.mines):
            reason = (
                f"The clues show {'mines' if len(mines) > 1 else 'a mine'} at {name_cells(mines)}. {reason}"
            )
        return {
            "move": scene.cell(scene.cell_places.item(last.safe[0])),
            "reason": reason,
            "clues": scene.at(scene.rule_places[proof.rules].tolist()),
            "uses_total": proof.uses_total,
            "steps": list(map(narrator.step, proof.steps)) if explain else None,
        }


def _area_fields(clues: list[Cell], uses_total: bool) -> dict[str, Any]:
    where = " and ".join(filter(None, [name_cells(clues), "the mine total" * uses_total]))
    look = f"Look at {where}." if where else "Time ran out before its proof was found."
    return {
        "kind": "safe",
        "clues": clues,
        "uses_total": uses_total,
        "reason": f"There is a safe cell. {look}",
    }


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
