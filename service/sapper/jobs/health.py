"""Whether a worker runs on this machine, told by a file that it keeps touching. Redis plays no part:
restarting a worker would not mend Redis."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Final

_PREFIX: Final = "sapper-worker-"
_FRESH_SECONDS: Final = 15


@contextmanager
def sign_of_life() -> Iterator[Callable[[], None]]:
    """Yields the function that renews it."""
    with tempfile.NamedTemporaryFile(prefix=f"{_PREFIX}{os.getpid()}-") as file:
        yield lambda: os.utime(file.fileno())


def worker_is_alive() -> bool:
    for path in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError, ValueError):
            if time.time() - path.stat().st_mtime < _FRESH_SECONDS:
                with suppress(PermissionError):  # it lives, under another user
                    os.kill(int(path.name.removeprefix(_PREFIX).partition("-")[0]), 0)
                return True
    return False
