import os
import shutil
from contextlib import ExitStack

import pytest

from tests.redis_server import RedisServer


@pytest.fixture
def start_redis(tmp_path):
    """Starts a real Redis with the given redis-server arguments, and stops it after the test."""
    if shutil.which("redis-server") is None:
        if os.environ.get("CI"):
            pytest.fail("redis-server is not installed, and CI must not skip the tests that need it")
        pytest.skip("redis-server is not installed")
    with ExitStack() as servers:
        yield lambda *arguments: servers.enter_context(RedisServer(tmp_path, *arguments))


@pytest.fixture
def redis_server(start_redis):
    return start_redis()
