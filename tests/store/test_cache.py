import subprocess
import sys

from sapper.store.cache import TieredCache, open_cache
from sapper.store.memory_cache import MemoryCache
from sapper.store.redis_cache import KEY_PREFIX


def test_without_a_url_the_cache_works_and_redis_is_not_imported():
    script = """
import sys
from sapper.store.cache import open_cache
cache = open_cache(None)
cache.put("k", b"v")
print(cache.get("k"), "redis" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "b'v' False\n"


def test_caches_share_through_redis_and_outlive_it(redis_server):
    writer, reader = open_cache(redis_server.url), open_cache(redis_server.url)
    assert reader.get("k") is None
    writer.put("k", b"v")
    assert reader.get("k") == b"v"
    redis_server.stop()
    assert writer.get("k") == reader.get("k") == b"v"


def test_a_put_replaces_junk_in_both_tiers(redis_server):
    redis_server.client.set(KEY_PREFIX + "k", b"junk")
    cache = open_cache(redis_server.url)
    cache.get("k")
    cache.put("k", b"v")
    assert cache.get("k") == redis_server.client.get(KEY_PREFIX + "k") == b"v"


def test_junk_that_arrives_late_does_not_replace_a_put():
    class Overtaken(MemoryCache):
        def get(self, key):
            cache.put(key, b"v")
            return b"junk"

    cache = TieredCache(MemoryCache(), Overtaken())
    cache.get("k")
    assert cache.get("k") == b"v"
