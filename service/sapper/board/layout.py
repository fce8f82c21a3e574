"""A layout: where the mines are."""

from typing import Final

from sapper.board.contents import Layout

_SYMBOLS: Final = b".*".ljust(256)


def layout_rows(mines: Layout, cols: int) -> list[str]:
    text = mines.tobytes().translate(_SYMBOLS).decode()
    return [text[start : start + cols] for start in range(0, len(text), cols)]
