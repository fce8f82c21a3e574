"""Run the functions of jobs.lua and chunks.lua. Redis runs each one whole, or not at all."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.resources import files
from typing import Any, Final, Literal

import redis

from sapper.errors import StoreUnavailable
from sapper.store.job_format import FORMAT
from sapper.store.redis_client import open_redis

TIMEOUT_SECONDS: Final = 4.0
COOL_OFF_SECONDS: Final = 0.5

# What a full Redis still runs: reads, and whatever frees memory or keeps a lease.
Flag = Literal["", "no-writes", "allow-oom"]


class JobRedis:
    """Raises StoreUnavailable whatever goes wrong."""

    def __init__(self, url: str) -> None:
        self.client = open_redis(url, TIMEOUT_SECONDS)
        self._resume_at = 0.0

    def function(self, name: str, flag: Flag = "") -> Callable[..., Any]:
        source = "".join((files(__package__) / file).read_text() for file in ("jobs.lua", "chunks.lua"))
        script = self.client.register_script(
            f"#!lua flags={flag}\nlocal FORMAT = '{FORMAT.decode()}'\n{source}\nreturn {name}(unpack(ARGV))"
        )

        def call(*arguments: bytes | str | int) -> Any:
            with self.asking():
                return script(args=arguments)

        return call

    @contextmanager
    def asking(self) -> Iterator[None]:
        # Callers that queued for a thread behind a frozen Redis must not each wait out the timeout in turn.
        if time.monotonic() < self._resume_at:
            raise StoreUnavailable("Redis is not answering")
        try:
            yield
        except redis.TimeoutError as error:
            self._resume_at = time.monotonic() + COOL_OFF_SECONDS
            raise StoreUnavailable("Redis is not answering") from error
        except redis.OutOfMemoryError as error:
            raise StoreUnavailable("Redis is out of memory") from error
        except redis.AuthenticationError as error:
            raise StoreUnavailable("Redis refuses the password") from error
        except redis.ResponseError as error:
            # Its text is left out, since it can echo a command, password and all.
            raise StoreUnavailable(
                f"Redis refused a command ({type(error).__name__}); jobs need a writable Redis 7 or later"
            ) from error
        except (redis.RedisError, OSError) as error:
            raise StoreUnavailable("Redis is not answering") from error

    def memory(self) -> dict[str, Any]:
        """INFO's section on memory. Empty where that command is forbidden."""
        with self.asking():
            try:
                return dict(self.client.info("memory"))
            except redis.ResponseError:
                return {}
