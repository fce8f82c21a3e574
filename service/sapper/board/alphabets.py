"""What each symbol means in each format, and the step from symbols to a position."""

import re
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any, Final

from sapper.board.contents import FormatName, Legend
from sapper.board.grid import Topology
from sapper.board.position import COVERED, FLAG, MAX_SIDE, MINE, SAFE, Position, check_size
from sapper.board.text import plain
from sapper.errors import BoardTooLarge, InvalidInput

Alphabet = Mapping[str, int]  # symbol to code; "" is an empty field or a null

_DIGITS: Final = {str(clue): clue for clue in range(9)}
ALPHABETS: Final[dict[FormatName, Alphabet]] = {
    "sapper": _DIGITS
    | {"9": 9, ".": COVERED, "?": COVERED, "": COVERED, "F": FLAG, "f": FLAG, "*": MINE, "-": SAFE},
    "mine": _DIGITS | dict.fromkeys("H?Mmh", COVERED) | {"F": FLAG, "O": FLAG, "I": MINE},
    "minesweepr": _DIGITS | {".": 0, "x": COVERED, "*": MINE},
    # 14 is a flag that a lost game showed to be wrong; like any flag, it is only an opinion here.
    "ms-toollib": _DIGITS
    | {"10": COVERED, "11": FLAG, "12": SAFE, "14": FLAG, "15": MINE, "16": MINE, "-1": MINE},
    "janko": _DIGITS | {"-": COVERED, "#": SAFE, "x": MINE},
    "exercism": _DIGITS | {" ": SAFE, "*": MINE},
}
TRIANGLE_CLUES: Final = {"A": 10, "B": 11, "C": 12, "10": 10, "11": 11, "12": 12}

_MEANINGS: Final = {"covered": COVERED, "flag": FLAG, "mine": MINE, "safe": SAFE}
_WORDS: Final = {code: word for word, code in _MEANINGS.items()}
_ELSEWHERE: Final = {
    "-1": "covered in MiniZinc and many clones",
    " ": "a gap between rows in minesweepr, or between cells in janko",
    **dict.fromkeys(("9", "10", "11"), "a mine, a flag or covered in many clones"),
}
_OWN: Final = "sapper uses 0-9 for a clue, . or ? for covered, F for a flag, * for a mine and - for safe"
_WHOLE: Final = re.compile(r"(-?[0-9]+)\.0+")
_LONGEST_SYMBOL: Final = 32
_MOST_SYMBOLS: Final = 256


def read_legend(legend: Legend, topology: Topology) -> Alphabet:
    if not isinstance(legend, Mapping) or len(legend) > _MOST_SYMBOLS:
        raise InvalidInput(f"legend must map at most {_MOST_SYMBOLS} symbols to their meanings")
    largest = 12 if topology == "triangle" else 8
    codes = _MEANINGS | {str(clue): clue for clue in range(largest + 1)}
    alphabet: dict[str, int] = {}
    for key, meaning in legend.items():
        symbol, code = symbol_of(key), codes.get(symbol_of(meaning))
        if len(symbol) > _LONGEST_SYMBOL:
            raise InvalidInput(f"legend symbol {symbol!a:.20} is over {_LONGEST_SYMBOL} characters long")
        if code is None:
            raise InvalidInput(
                f"legend: {symbol!a} must mean covered, flag, mine, safe or a clue from 0 to {largest}"
            )
        if alphabet.setdefault(symbol, code) != code:
            raise InvalidInput(f"legend gives {symbol!a} two meanings")
    return alphabet


def symbol_of(cell: Any) -> str:
    """One spelling for each cell, so that 1, 1.0, "1" and " 1.0" are alike."""
    if cell is None:
        return ""
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, int):
        return str(cell) if abs(cell) < 10**9 else "(a huge number)"
    if not isinstance(cell, (str, Real)):
        return f"({type(cell).__name__})"
    text = str(cell)
    if len(text) > 2 * _LONGEST_SYMBOL:
        return text
    text = plain(text)
    text = text.strip() or text[:1]
    return whole[1] if (whole := _WHOLE.fullmatch(text)) else text


def check_shape(rows: Sequence[Sequence[object]]) -> None:
    for r, row in enumerate(rows):
        if len(row) > MAX_SIDE:
            raise BoardTooLarge(f"board row {r} has {len(row)} cells; the limit is {MAX_SIDE}")
        if len(row) != len(rows[0]):
            raise InvalidInput(f"board row {r} has {len(row)} cells, but row 0 has {len(rows[0])}")
    check_size(len(rows), len(rows[0]) if rows else 0)


def translate(rows: Sequence[Sequence[object]], alphabet: Alphabet, format: FormatName) -> Position:
    """Symbols are judged before the shape, since a stray one is often what makes a row too long."""
    check_size(len(rows), 1)
    codes = bytearray()
    for r, row in enumerate(rows):
        for c, cell in enumerate(row[:MAX_SIDE]):
            code = alphabet.get(cell) if type(cell) is str else None
            if code is None and (code := alphabet.get(symbol := symbol_of(cell))) is None:
                raise unknown_symbol(symbol, r, c, format)
            codes.append(code)
    check_shape(rows)
    return Position(len(rows), len(rows[0]), bytes(codes))


def unknown_symbol(symbol: str, row: int, col: int, format: FormatName) -> InvalidInput:
    place = f"{symbol[:20]!a} at row {row}, column {col}"
    if format != "sapper":
        known = ", ".join(map(ascii, ALPHABETS[format]))
        return InvalidInput(f"board has an unknown symbol {place}; the format {format} uses {known}")
    uses = [
        f"{_WORDS[code]!a} in {name}"
        for name, alphabet in ALPHABETS.items()
        if name != "sapper" and (code := alphabet.get(symbol)) in _WORDS
    ]
    uses += [_ELSEWHERE[symbol]] if symbol in _ELSEWHERE else []
    uses += ["a clue with topology triangle"] if symbol in TRIANGLE_CLUES else []
    if not uses:
        return InvalidInput(f"board has an unknown symbol {place}; {_OWN}. For others, give `legend`")
    return InvalidInput(
        f"board has an ambiguous symbol {place}: it means {'; '.join(uses)}. "
        f'Give `format`, or a `legend` like {{"{symbol}": "covered"}}'
    )
