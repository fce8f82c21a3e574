"""Read given games, one JSON line each."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Final, NamedTuple

import numpy as np
from pydantic import ValidationError

from sapper.cli.source import STDIN
from sapper.errors import InvalidInput
from sapper.play.simulation import GivenGame
from sapper.schemas.common import explain_faults
from sapper.schemas.simulations import MAX_GAMES, Deal

_MAX_LINE_MIB: Final = 1  # holds the largest board, full of mines


class Deals(NamedTuple):
    rows: int
    cols: int
    games: list[GivenGame]


def read_deals(file: str) -> Deals:
    name = "stdin" if file == STDIN else file
    rows = cols = 0
    games: list[GivenGame] = []
    for where, line in _lines(file, name):
        try:
            deal = Deal.model_validate_json(line)
        except ValidationError as error:
            raise InvalidInput(f"{where}: {explain_faults(error).detail.removeprefix('body: ')}") from None
        if games and (deal.rows, deal.cols) != (rows, cols):
            raise InvalidInput(
                f"{where}: the board is {deal.rows}x{deal.cols}, but the first is {rows}x{cols}"
            )
        if len(games) == MAX_GAMES:
            raise InvalidInput(f"{where}: the limit is {MAX_GAMES:,} games")
        rows, cols = deal.rows, deal.cols
        mines = np.array([row * cols + col for row, col in deal.mines], np.int32)
        games.append(GivenGame(deal.start[0] * cols + deal.start[1], mines))
    if not games:
        raise InvalidInput(f"{name} holds no deals")
    return Deals(rows, cols, games)


def _lines(file: str, name: str) -> Iterator[tuple[str, bytes]]:
    """Each line that is not blank, after the words for where it is."""
    if file == STDIN and (sys.stdin is None or sys.stdin.isatty()):
        raise InvalidInput("no deals given: name a file, or pipe them in")
    limit = _MAX_LINE_MIB << 20
    try:
        with nullcontext(sys.stdin.buffer) if file == STDIN else Path(file).open("rb") as stream:
            for number, line in enumerate(iter(lambda: stream.readline(limit + 1), b""), 1):
                if len(line) > limit:
                    raise InvalidInput(f"{name} line {number} is longer than {_MAX_LINE_MIB} MiB")
                if line.strip():
                    yield f"{name} line {number}", line
    except OSError as error:
        raise InvalidInput(f"cannot read {name}: {error.strerror}") from None
