"""The cache a server hands to the solver."""

from dataclasses import dataclass

from sapper.solver.context import Cache
from sapper.store.memory_cache import MemoryCache


def open_cache(redis_url: str | None) -> Cache:
    """An in-process cache, in front of Redis if there is a URL."""
    if not redis_url:
        return MemoryCache()
    from sapper.store.redis_cache import RedisCache  # redis is slow to import

    return TieredCache(MemoryCache(), RedisCache(redis_url))


@dataclass(frozen=True, slots=True)
class TieredCache:
    local: MemoryCache
    shared: Cache

    def get(self, key: str) -> bytes | None:
        value = self.local.get(key)
        if value is None and (value := self.shared.get(key)) is not None:
            # It may be junk, so it must not replace what another thread put meanwhile.
            self.local.put_if_absent(key, value)
        return value

    def put(self, key: str, value: bytes) -> None:
        self.local.put(key, value)
        self.shared.put(key, value)
