"""A thread pool whose queue is bounded in length and in time."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

from sapper.errors import Overloaded

T = TypeVar("T")


class Threads:
    def __init__(self, count: int, queue: int) -> None:
        self._pool = ThreadPoolExecutor(count, thread_name_prefix="solve")
        self._free = asyncio.Semaphore(count)
        self._places_in_queue = queue

    async def start(self, work: Callable[[], T], patience: float) -> asyncio.Future[T]:
        """Start `work` once a thread is free, which must be within `patience` seconds."""
        if self._free.locked():
            await self._queue(patience)
        else:
            await self._free.acquire()
        # The context carries the request's id to the thread's logs.
        running = asyncio.get_running_loop().run_in_executor(self._pool, copy_context().run, work)
        running.add_done_callback(lambda _: self._free.release())
        return running

    def close(self) -> None:
        self._pool.shutdown(wait=False)

    async def _queue(self, patience: float) -> None:
        if not self._places_in_queue:
            raise Overloaded("too many requests are waiting")
        self._places_in_queue -= 1
        try:
            async with asyncio.timeout(patience):
                await self._free.acquire()
        except TimeoutError:
            raise Overloaded("other requests took up the whole time limit") from None
        finally:
            self._places_in_queue += 1
