"""A layout: where the mines are."""

import re
from collections.abc import Sequence
from typing import Final

import numpy as np
from numpy.typing import NDArray

from sapper.board.position import MAX_SIDE
from sapper.errors import BoardTooLarge, InvalidInput

_SYMBOLS: Final = b".*".ljust(256)
_STRAY: Final = re.compile(r"[^.*]")


def layout_rows(mines: NDArray[np.bool_], cols: int) -> list[str]:
    text = mines.tobytes().translate(_SYMBOLS).decode()
    return [text[start : start + cols] for start in range(0, len(text), cols)]


def read_layout(layout: str | Sequence[str]) -> NDArray[np.bool_]:
    """A matrix that is true at each mine, from rows of `*` and `.` or one string with line breaks."""
    rows = layout.strip("\r\n").splitlines() if isinstance(layout, str) else layout
    if len(rows) > MAX_SIDE:
        raise BoardTooLarge(f"layout has {len(rows)} rows; the limit is {MAX_SIDE}")
    for r, row in enumerate(rows):
        if len(row) > MAX_SIDE:
            raise BoardTooLarge(f"layout row {r} has {len(row)} cells; the limit is {MAX_SIDE}")
        if len(row) != len(rows[0]):
            raise InvalidInput(f"layout row {r} has {len(row)} cells, but row 0 has {len(rows[0])}")
    if not (text := "".join(rows)):
        raise InvalidInput("layout has no cells")
    if stray := _STRAY.search(text):
        r, c = divmod(stray.start(), len(rows[0]))
        raise InvalidInput(
            f"layout has an unknown symbol {stray[0]!a} at row {r}, column {c}; "
            "use * for a mine and . for a safe cell"
        )
    mined: NDArray[np.bool_] = np.frombuffer(text.encode(), np.uint8) == ord("*")
    return mined.reshape(len(rows), -1)
