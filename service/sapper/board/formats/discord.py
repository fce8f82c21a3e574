"""Boards of emotes behind Discord's spoiler bars."""

import re
from typing import Final

import numpy as np

from sapper.board.alphabets import check_shape
from sapper.board.contents import Layout, Reading, Source
from sapper.board.position import COVERED, MAX_SIDE, MINE, Position, check_size
from sapper.board.revealing import check_clues, codes_of, uncovered
from sapper.board.splitting import trim
from sapper.errors import BoardTooLarge, InvalidInput

_NAMES: Final = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight")
_PICTURE: Final = r"[\u2300-\u2bff\U0001f000-\U0001faff]"
MARK: Final = re.compile(rf"(?:\|\| ?)?(?:<a?)?:\w{{1,32}}:|\|\| ?{_PICTURE}|.{{0,500}}?[0-8]\ufe0f?\u20e3")
_TOKEN: Final = re.compile(
    rf"\s*+(?:(?P<bars>\|\|)|(?P<key>[0-8])\ufe0f?\u20e3|(?:<a?)?:(?P<name>\w{{1,32}}):(?:[0-9]{{1,20}}>)?"
    rf"|{_PICTURE}\ufe0f?|(?P<stray>.))"
)


def read(source: Source) -> Reading:
    lines = trim(source.lines("discord"))
    check_size(len(lines), 1)
    rows = [_read_row(line, r) for r, line in enumerate(lines)]
    check_shape(rows)
    codes, hidden = np.array(rows, np.uint8).transpose(2, 0, 1)
    layout, size = codes == MINE, (len(rows), len(rows[0]))
    advice = "in discord, any emote but a number is a mine"
    check_clues(Position(*size, codes.tobytes()), layout, source.topology, advice)
    seen = np.where(hidden, np.uint8(COVERED), codes)
    return Reading(Position(*size, seen.tobytes()), "discord", layout, int(layout.sum()))


def _read_row(line: str, row: int) -> list[tuple[int, bool]]:
    """Each cell's code, and whether it is hidden."""
    cells: list[tuple[int, bool]] = []
    hidden = False
    for count, token in enumerate(_TOKEN.finditer(line)):
        if count >= 3 * MAX_SIDE or len(cells) > MAX_SIDE:
            raise BoardTooLarge(f"board row {row} is too long; the limit is {MAX_SIDE} cells")
        if token["stray"]:
            raise InvalidInput(
                f"board has an unknown symbol {token['stray']!a} at row {row}, column {len(cells)}; "
                "discord uses emotes like :one:, with || around the hidden ones"
            )
        if token["bars"]:
            hidden = not hidden
        elif token["key"]:
            cells.append((int(token["key"]), hidden))
        else:
            cells.append((_NAMES.index(token["name"]) if token["name"] in _NAMES else MINE, hidden))
    if hidden:
        raise InvalidInput(f"board row {row} has a || that is never closed")
    return cells


def write(reading: Reading, layout: Layout) -> str:
    emotes = {code: f":{name}:" for code, name in enumerate(_NAMES)} | {MINE: ":boom:"}
    rows = zip(uncovered(layout, "square").tolist(), codes_of(reading.position).tolist(), strict=True)
    return "\n".join(
        "".join(
            f"||{emotes[code]}||" if seen == COVERED else emotes[code]
            for code, seen in zip(*row, strict=True)
        )
        for row in rows
    )
