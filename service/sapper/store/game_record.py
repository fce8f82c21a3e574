"""A game as it is stored. Later releases must open this, so a change needs a new version and a migration."""

from typing import Final, Literal, Self

from pydantic import BaseModel, ValidationError

from sapper.board.grid import Topology
from sapper.board.position import SYMBOLS, Position
from sapper.errors import UnknownFormat
from sapper.play.minefield import Minefield
from sapper.schemas.games import Mode
from sapper.schemas.proofs import Difficulty

_CODES: Final = bytes.maketrans(SYMBOLS.encode(), bytes(range(len(SYMBOLS))))
_MINED: Final = bytes.maketrans(b".*", b"\0\1")


class GameRecord(BaseModel):
    version: Literal[1]
    topology: Topology
    mines: int
    mode: Mode
    difficulty: Difficulty | None
    seed: int
    board: list[str]
    layout: list[str]  # empty until the first probe
    turn: int
    reveals: list[tuple[int, int, list[int]]]  # see Reveal; marks are left out, so that this is bounded

    @classmethod
    def decode(cls, stored: bytes) -> Self:
        try:
            return cls.model_validate_json(stored)
        except ValidationError:
            raise UnknownFormat("this game is damaged, or was stored by a later release of sapper") from None

    def encode(self) -> bytes:
        return self.__pydantic_serializer__.to_json(self)

    def minefield(self) -> Minefield:
        codes = "".join(self.board).encode().translate(_CODES)
        mined = "".join(self.layout).encode().translate(_MINED)
        return Minefield(
            Position(len(self.board), len(self.board[0]), codes), self.topology, self.mines, mined
        )
