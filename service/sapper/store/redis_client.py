"""A Redis client that gives up quickly."""

import re
from urllib.parse import urlsplit

from redis import ConnectionPool, Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry


def open_redis(url: str, timeout: float) -> Redis:
    """Checks the URL, but does not connect. The error never quotes the URL, which may hold a password."""
    try:
        _check_address(url)
        pool = ConnectionPool.from_url(url)
        # Set afterwards, since options in the URL would override arguments.
        pool.connection_kwargs.update(
            socket_timeout=timeout,
            socket_connect_timeout=timeout,
            retry=Retry(NoBackoff(), retries=0),
            decode_responses=False,
        )
        pool.connection_class(**pool.connection_kwargs)  # refuses unknown options
    except (ValueError, TypeError, AttributeError, RedisError):
        raise ValueError(
            "the Redis URL is malformed: expected redis://[[user]:password@]host[:port][/database], "
            "the same with rediss://, or unix:///path, with only options that redis-py knows"
        ) from None
    return Redis.from_pool(pool)


def _check_address(url: str) -> None:
    """redis-py would quietly take localhost for a missing host, and 0 for a mistyped database."""
    parts = urlsplit(url)
    if not (parts.path if parts.scheme == "unix" else parts.hostname and re.fullmatch(r"/?\d*", parts.path)):
        raise ValueError
