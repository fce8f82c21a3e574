import random
from concurrent.futures import ThreadPoolExecutor

from sapper.store.memory_cache import MemoryCache

VALUE = bytes(1000)
ROOM_FOR_THREE = 4000


def held(cache, keys):
    return "".join(key for key in keys if cache.get(key) is not None)


def test_the_least_recently_used_goes_first():
    cache = MemoryCache(ROOM_FOR_THREE)
    for key in "abcccc":
        cache.put(key, VALUE)
    cache.get("a")
    cache.put("d", VALUE)
    assert held(cache, "abcd") == "acd"


def test_a_value_too_big_to_hold_evicts_only_its_own_key():
    cache = MemoryCache(ROOM_FOR_THREE)
    cache.put("a", VALUE)
    cache.put("b", VALUE)
    cache.put("b", VALUE * 10)
    assert held(cache, "ab") == "a"


def test_threads_keep_the_bound():
    cache = MemoryCache(ROOM_FOR_THREE)

    def churn(seed):
        for key in random.Random(seed).choices("abcdefgh", k=5000):
            cache.put(key, key.encode() * 1000)
            assert cache.get(key) in (None, key.encode() * 1000)

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(churn, range(4)))
    assert len(held(cache, "abcdefgh")) == 3
