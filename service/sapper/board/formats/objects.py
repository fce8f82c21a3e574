"""A clone's own state: a matrix with an object for each cell."""

from collections.abc import Mapping
from typing import Any, Final

import numpy as np

from sapper.board.alphabets import check_shape, symbol_of
from sapper.board.contents import Reading, Source
from sapper.board.position import COVERED, FLAG, MINE, Position
from sapper.board.revealing import codes_of, uncovered
from sapper.errors import InvalidInput

_REVEALED: Final = ("isRevealed", "revealed", "isVisible")
_FLAGGED: Final = ("isFlagged", "flagged")
_MINED: Final = ("isMine", "mine", "hasMine", "isBomb", "bomb", "hasBomb")
_CLUE: Final = ("adjacentMines", "adjacentMineCount", "neighboringMines", "number", "value")
_STATES: Final = (
    dict.fromkeys(("revealed", "open", "opened", "visible", "uncovered"), "revealed")
    | dict.fromkeys(("hidden", "covered", "closed", "unopened", "unrevealed", "question"), "covered")
    | dict.fromkeys(("flagged", "flag"), "flagged")
)
_KNOWN: Final = (
    f"the known keys are {', '.join(_REVEALED)} or state for revealed; "
    f"{', '.join(_FLAGGED)} or state for a flag; and {', '.join(_CLUE)} for the clue"
)


class _Fault(Exception):
    """What is wrong with one cell."""


def read(source: Source) -> Reading:
    check_shape(source.rows)
    clues = {str(clue): clue for clue in range(13 if source.topology == "triangle" else 9)}
    codes, mined = bytearray(), []
    for r, row in enumerate(source.rows):
        for c, cell in enumerate(row):
            try:
                codes.append(_seen(cell, clues))
            except _Fault as fault:
                raise InvalidInput(f"the cell at row {r}, column {c} {fault}; {_KNOWN}") from None
            mined.append(next((cell[key] for key in _MINED if key in cell), None))
    reading = Reading(Position(len(source.rows), len(source.rows[0]), bytes(codes)), "objects")
    # Clones lay mines late or mask them, so these give no total, and a layout only if the clues agree.
    if all(mine in (True, False) for mine in mined) and any(mined):
        seen = codes_of(reading.position)
        layout = np.array(mined, bool).reshape(seen.shape)
        if ((seen == uncovered(layout, source.topology)) | (seen >= COVERED)).all():
            reading.layout = layout
    return reading


def _seen(cell: Any, clues: dict[str, int]) -> int:
    if not isinstance(cell, Mapping):
        raise _Fault("is not an object")
    revealed, flagged = _switches(cell, _REVEALED), _switches(cell, _FLAGGED)
    if "state" in cell:
        if not (state := _STATES.get(word := symbol_of(cell["state"]).lower())):
            raise _Fault(f"has the state {word[:20]!a}, which is none of {', '.join(_STATES)}")
        revealed["state"] = state == "revealed"
        flagged |= {"state": True} if state == "flagged" else {}
    if not revealed:
        raise _Fault("does not say whether it is revealed")
    is_flagged = _agreed(flagged)
    if not _agreed(revealed):
        return FLAG if is_flagged else COVERED
    if is_flagged:
        raise _Fault("is both revealed and flagged")
    if _agreed(_switches(cell, _MINED)):
        return MINE
    if (clue := _agreed({key: symbol_of(cell[key]) for key in _CLUE if cell.get(key) is not None})) is None:
        raise _Fault("is revealed but has no clue")
    if clue not in clues:
        raise _Fault(f"has the clue {clue[:20]!a}, which is not 0 to {len(clues) - 1} (a mine needs isMine)")
    return clues[clue]


def _switches(cell: Mapping[str, Any], keys: tuple[str, ...]) -> dict[str, bool]:
    found = {key: cell[key] for key in keys if cell.get(key) is not None}
    for key, value in found.items():
        if value not in (True, False):
            raise _Fault(f"has a value for {key} that is neither true nor false")
    return found


def _agreed(values: Mapping[str, Any]) -> Any:
    if len(set(values.values())) > 1:
        raise _Fault(f"has keys that disagree: {' and '.join(values)}")
    return next(iter(values.values()), None)
