"""Reuse large scratch objects, since the page faults of a new one cost more than a solve."""

from collections.abc import Callable
from typing import Final, Generic, TypeVar

Lent = TypeVar("Lent")

_MOST_IDLE: Final = 4


class Lender(Generic[Lent]):
    """Safe across threads."""

    def __init__(self, make: Callable[[], Lent]) -> None:
        self._make = make
        self._idle: list[Lent] = []

    def take(self) -> Lent:
        try:
            return self._idle.pop()
        except IndexError:
            return self._make()

    def give_back(self, lent: Lent) -> None:
        if len(self._idle) < _MOST_IDLE:
            self._idle.append(lent)
