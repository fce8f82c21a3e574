"""Replies in words."""

from collections.abc import Iterator
from typing import Final

from sapper.cli.drawing import percent
from sapper.schemas.positions import Hint
from sapper.schemas.proofs import Grade, Step

_MOST_CELLS_LISTED: Final = 20


def describe_hint(hint: Hint) -> Iterator[str]:
    if hint.move and hint.kind == "safe":
        yield f"Safe: row {hint.move.row}, column {hint.move.col}"
    elif hint.move:
        yield f"Guess: row {hint.move.row}, column {hint.move.col}{_risk(hint)}"
    yield hint.reason
    if others := [str(cell) for cell in hint.safe if cell != hint.move]:
        unlisted = len(others) - _MOST_CELLS_LISTED
        more = f" and {unlisted} more" if unlisted > 0 else ""
        yield f"Also safe: {' '.join(others[:_MOST_CELLS_LISTED])}{more}"
    if hint.alternatives:
        risks = (
            f"{other.cell} {percent(other.mine_probability, hint.exact).removesuffix('%')}%"
            for other in hint.alternatives
        )
        yield f"Alternatives: {', '.join(risks)}"
    if not hint.complete:
        yield "A safe cell may have been missed; a longer --time-limit may find it."


def describe_steps(steps: list[Step] | None) -> list[str]:
    return [f"{number}. {step.text}" for number, step in enumerate(steps or [], 1)]


def describe_grade(grade: Grade) -> str:
    steps = ", ".join(f"{count} {rule}" for rule, count in grade.steps.items() if count)
    return f"{grade.difficulty} (steps: {steps or 'none'})"


def _risk(hint: Hint) -> str:
    if hint.mine_probability is None:
        return ""
    return f" ({percent(hint.mine_probability, hint.exact).removesuffix('%')}% chance of a mine)"
