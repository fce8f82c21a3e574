"""Chores that every server and worker shares, so that they are done while any one is running."""

import logging
import threading
from contextlib import suppress
from typing import Final

from sapper.errors import StoreUnavailable
from sapper.store.jobs import JobStore

_PERIOD_SECONDS: Final = 5

logger = logging.getLogger(__name__)


class Upkeep(threading.Thread):
    def __init__(self, store: JobStore) -> None:
        super().__init__(name="job-upkeep", daemon=True)
        self._store = store
        self._stopping = threading.Event()

    def run(self) -> None:
        warned = False
        while not self._stopping.is_set():
            with suppress(StoreUnavailable):
                self._store.sweep()
                if (may_evict := self._store.may_evict()) and not warned:
                    logger.warning("Redis may evict jobs: set its maxmemory-policy to noeviction")
                warned = may_evict
            self._stopping.wait(_PERIOD_SECONDS)

    def stop(self) -> None:
        self._stopping.set()
