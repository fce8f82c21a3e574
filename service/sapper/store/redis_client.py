"""A Redis client that gives up quickly."""

from redis import ConnectionPool, Redis
from redis.backoff import NoBackoff
from redis.retry import Retry


def open_redis(url: str, timeout: float) -> Redis:
    """It does not connect yet. The URL is one that the settings have checked."""
    pool = ConnectionPool.from_url(url)
    # Set afterwards, since options in the URL would override arguments.
    pool.connection_kwargs.update(
        socket_timeout=timeout,
        socket_connect_timeout=timeout,
        retry=Retry(NoBackoff(), retries=0),
        decode_responses=False,
    )
    return Redis.from_pool(pool)
