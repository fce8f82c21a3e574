"""Where games are kept: the interface, and the store inside this process."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from typing import Final, NamedTuple, Protocol

from sapper.errors import Overloaded

MAX_BYTES: Final = 128 * 2**20
_ENTRY_OVERHEAD_BYTES: Final = 400  # the key, three object headers and a dictionary slot


class GameStore(Protocol):
    """Records by key. Each lasts for `lifetime` seconds after it was last written."""

    lifetime: int
    blocks: bool  # so it must not be called on an event loop

    def get(self, key: str) -> bytes | None: ...

    def add(self, key: str, record: bytes) -> None: ...

    def replace(self, key: str, old: bytes, new: bytes) -> bool:
        """False, with nothing written, unless the record is still `old`."""


def open_games(redis_url: str | None, lifetime: int) -> GameStore:
    if not redis_url:
        return MemoryGames(lifetime)
    from sapper.store.redis_games import RedisGames  # redis is slow to import

    return RedisGames(redis_url, lifetime)


class _Entry(NamedTuple):
    record: bytes
    expires: float


class MemoryGames:
    """When full it refuses, rather than forget a game. New games stop at half, so that old ones can grow."""

    blocks = False

    def __init__(
        self, lifetime: int, max_bytes: int = MAX_BYTES, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.lifetime, self._max_bytes, self._clock = lifetime, max_bytes, clock
        self._used_bytes = 0
        self._entries: OrderedDict[str, _Entry] = OrderedDict()  # the first to expire comes first
        self._lock = threading.Lock()

    def get(self, key: str) -> bytes | None:
        with self._lock:
            return self._find(key)

    def add(self, key: str, record: bytes) -> None:
        with self._lock:
            self._write(key, record, self._max_bytes // 2)

    def replace(self, key: str, old: bytes, new: bytes) -> bool:
        with self._lock:
            if unchanged := self._find(key) == old:
                self._write(key, new, self._max_bytes)
            return unchanged

    def _find(self, key: str) -> bytes | None:
        entry = self._entries.get(key)
        return entry.record if entry and entry.expires > self._clock() else None

    def _write(self, key: str, record: bytes, room: int) -> None:
        now = self._clock()
        while self._entries and self._entries[oldest := next(iter(self._entries))].expires <= now:
            self._drop(oldest)
        # Not counting the new record, whose size could tell a player what the move would have opened.
        if self._used_bytes >= room:
            raise Overloaded("this server's memory for games is full; with SAPPER_REDIS_URL it holds more")
        self._drop(key)
        self._entries[key] = _Entry(record, now + self.lifetime)
        self._used_bytes += len(record) + _ENTRY_OVERHEAD_BYTES

    def _drop(self, key: str) -> None:
        if entry := self._entries.pop(key, None):
            self._used_bytes -= len(entry.record) + _ENTRY_OVERHEAD_BYTES
