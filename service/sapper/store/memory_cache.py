"""A cache inside this process."""

import threading
from collections import OrderedDict
from typing import Final

MAX_BYTES: Final = 32 * 2**20
ENTRY_OVERHEAD_BYTES: Final = 200  # two object headers and a dictionary slot


class MemoryCache:
    """Forgets what was least recently used, to stay within `max_bytes`. Safe from any thread."""

    def __init__(self, max_bytes: int = MAX_BYTES) -> None:
        self._max_bytes = max_bytes
        self._used_bytes = 0
        self._entries: OrderedDict[str, bytes] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: str) -> bytes | None:
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
            return self._entries.get(key)

    def put(self, key: str, value: bytes) -> None:
        with self._lock:
            if key in self._entries:
                self._drop(key)
            self._add(key, value)

    def put_if_absent(self, key: str, value: bytes) -> None:
        with self._lock:
            if key not in self._entries:
                self._add(key, value)

    def _add(self, key: str, value: bytes) -> None:
        if _size(key, value) > self._max_bytes:
            return
        self._entries[key] = value
        self._used_bytes += _size(key, value)
        while self._used_bytes > self._max_bytes:
            self._drop(next(iter(self._entries)))

    def _drop(self, key: str) -> None:
        self._used_bytes -= _size(key, self._entries.pop(key))


def _size(key: str, value: bytes) -> int:
    return len(key) + len(value) + ENTRY_OVERHEAD_BYTES
