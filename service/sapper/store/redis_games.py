"""Games in Redis, where any number of servers can share them."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final, cast

from redis import RedisError, ResponseError

from sapper.errors import StoreUnavailable
from sapper.store.redis_client import open_redis

KEY_PREFIX: Final = "sapper:game:"
_TIMEOUT_SECONDS: Final = 1.0
_COOL_OFF_SECONDS: Final = 1.0  # or a frozen Redis would hold every thread
_SILENT: Final = "Redis, which keeps the games, is not answering; a move is safe to send again"

_REPLACE: Final = """
if redis.call('GET', KEYS[1]) ~= ARGV[1] then return 0 end
redis.call('SET', KEYS[1], ARGV[2], 'EX', ARGV[3])
return 1
"""


class RedisGames:
    blocks = True

    def __init__(self, url: str, lifetime: int) -> None:
        self.lifetime = lifetime
        self._redis = open_redis(url, _TIMEOUT_SECONDS)
        self._replace = self._redis.register_script(_REPLACE)
        self._resume_at = 0.0

    def get(self, key: str) -> bytes | None:
        with self._asking():
            return cast(bytes | None, self._redis.get(KEY_PREFIX + key))

    def add(self, key: str, record: bytes) -> None:
        with self._asking():
            self._redis.set(KEY_PREFIX + key, record, ex=self.lifetime)

    def replace(self, key: str, old: bytes, new: bytes) -> bool:
        with self._asking():
            return bool(self._replace([KEY_PREFIX + key], [old, new, self.lifetime]))

    @contextmanager
    def _asking(self) -> Iterator[None]:
        if time.monotonic() < self._resume_at:
            raise StoreUnavailable(_SILENT)
        try:
            yield
        except ResponseError:
            raise StoreUnavailable("Redis refused to keep the game; it may be full or read-only") from None
        except (RedisError, OSError):
            self._resume_at = time.monotonic() + _COOL_OFF_SECONDS
            raise StoreUnavailable(_SILENT) from None
