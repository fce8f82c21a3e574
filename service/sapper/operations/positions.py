"""Questions about a position."""

import numpy as np

from sapper.operations.hints import hint_from
from sapper.operations.scene import Scene, name_cells
from sapper.schemas.positions import (
    DEFAULT_DENSITY,
    Analysis,
    Consistency,
    Deductions,
    Hint,
    PositionRequest,
    Probabilities,
)
from sapper.solver import answers
from sapper.solver.answers import Forced
from sapper.solver.context import Context
from sapper.solver.rules import CLEAR, MINED, Contradiction, Odds


def deductions(request: PositionRequest, context: Context) -> Deductions:
    """Find every forced cell.

    Complete reasoning over all the clues and the mine total, not a list of patterns.
    """
    scene = Scene(request, context)
    try:
        return _deductions_from(scene, answers.forced(scene.puzzle, request.engine, context))
    except Contradiction:
        raise scene.impossible() from None


def probabilities(request: PositionRequest, context: Context) -> Probabilities:
    """Give each cell's chance of a mine.

    With `mines`, every layout that fits is equally likely. A chance of 0 or 1 is a proof.
    """
    scene = Scene(request, context)
    return _probabilities_from(scene, _odds(scene))


def consistency(request: PositionRequest, context: Context) -> Consistency:
    """Check that some layout fits.

    A yes comes with a layout, and a no with a minimal set of clues that clash.
    """
    scene = Scene(request, context)
    try:
        layout, unique = answers.existence(scene.puzzle, request.engine, context)
    except Contradiction:
        conflict = scene.conflict()
        return Consistency(consistent=False, unique=False, witness=None, conflict=conflict, **scene.footer())
    witness = None if layout is None else scene.cells(layout)
    consistent = None if layout is None else True
    return Consistency(consistent=consistent, unique=unique, witness=witness, conflict=None, **scene.footer())


def hint(request: PositionRequest, context: Context) -> Hint:
    """Choose the next probe.

    A cell that is proved safe if there is one, and otherwise the lowest risk.
    """
    scene = Scene(request, context)
    if request.engine == "cpsat":  # it proves far faster than it counts, so count only for a guess
        try:
            forced = answers.forced(scene.puzzle, request.engine, context)
        except Contradiction:
            raise scene.impossible() from None
        if (forced.verdicts == CLEAR).any():
            return _hint_from(scene, forced, None)
    odds = _odds(scene, warn=False)
    return _hint_from(scene, _forced_by(odds), odds)


def analysis(request: PositionRequest, context: Context) -> Analysis:
    """Give deductions, probabilities and a hint, from one solve."""
    scene = Scene(request, context)
    odds = _odds(scene)
    forced = _forced_by(odds)
    return Analysis(
        deductions=_deductions_from(scene, forced),
        probabilities=_probabilities_from(scene, odds),
        hint=_hint_from(scene, forced, odds),
        **scene.footer(),
    )


def _odds(scene: Scene, warn: bool = True) -> Odds:
    try:
        odds = answers.exact_odds(scene.puzzle, scene.request.engine, scene.context)
    except Contradiction:
        raise scene.impossible() from None
    if odds.mine_count_varies and scene.request.density is None and (warn or odds.chances.all()):
        scene.warnings.append(
            f"No `mines` or `density` was given, so chances assume a density of {DEFAULT_DENSITY}."
        )
    return odds


def _forced_by(odds: Odds) -> Forced:
    return Forced(answers.verdicts_of(odds.chances), odds.complete)


def _deductions_from(scene: Scene, forced: Forced) -> Deductions:
    safe = forced.verdicts == CLEAR
    return Deductions(
        safe=scene.cells(safe),
        mined=scene.cells((forced.verdicts == MINED) & scene.covered()),
        wrong_flags=scene.cells(safe & scene.flagged()),
        complete=forced.complete,
        **scene.footer(),
    )


def _probabilities_from(scene: Scene, odds: Odds) -> Probabilities:
    matrix = np.empty((scene.position.rows, scene.position.cols), object)
    matrix.put(scene.cell_places, odds.chances)
    return Probabilities(
        probabilities=matrix.tolist(),
        exact=not odds.margin,
        margin=odds.margin,
        layout_count=odds.layout_count,
        log10_layouts=odds.log10_layouts,
        **scene.footer(),
    )


def _hint_from(scene: Scene, forced: Forced, odds: Odds | None) -> Hint:
    if wrong := scene.cells((forced.verdicts == CLEAR) & scene.flagged()):
        scene.warnings.append(f"Flagged but safe: {name_cells(wrong)}.")
    return hint_from(scene, forced, odds)
