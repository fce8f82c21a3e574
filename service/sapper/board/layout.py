"""A layout: where the mines are."""

import numpy as np
from numpy.typing import NDArray

_SYMBOLS = b".*".ljust(256)


def layout_rows(mines: NDArray[np.bool_], cols: int) -> list[str]:
    text = mines.tobytes().translate(_SYMBOLS).decode()
    return [text[start : start + cols] for start in range(0, len(text), cols)]
