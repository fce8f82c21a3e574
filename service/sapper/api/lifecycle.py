"""A server's life: warming up, ready, stopping."""

import asyncio
import gc
import logging
import os
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from types import FrameType

from uvicorn.config import STARTUP_FAILURE

from sapper.errors import Unavailable

logger = logging.getLogger(__name__)


class Lifecycle:
    """Create it on the event loop."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._warm: asyncio.Future[None] = self._loop.create_future()
        self.stopping: asyncio.Future[None] = self._loop.create_future()

    def start(self, warm_up: Callable[[], None]) -> None:
        if threading.current_thread() is threading.main_thread():
            self._stop_on(signal.SIGINT)
            self._stop_on(signal.SIGTERM)
        # A daemon, since a compilation cannot be interrupted and must not delay the exit.
        threading.Thread(target=self._warm_up, args=(warm_up,), name="warm-up", daemon=True).start()

    def stop(self) -> None:
        if not self.stopping.done():
            self.stopping.set_result(None)

    @property
    def ready(self) -> bool:
        return self._warm.done() and not self.stopping.done()

    def check_ready(self) -> None:
        if self.stopping.done():
            raise Unavailable("the server is shutting down")
        if not self._warm.done():
            raise Unavailable("the server is still compiling its kernel")

    async def wait_until_ready(self, seconds: float) -> None:
        await asyncio.wait({self._warm, self.stopping}, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        self.check_ready()

    def _stop_on(self, number: signal.Signals) -> None:
        """Uvicorn tells an app of a shutdown only after its requests end, so listen in on the signal."""
        uvicorn_handler = signal.getsignal(number)
        if not callable(uvicorn_handler):
            return

        def handler(received: int, frame: FrameType | None) -> None:
            self._loop.call_soon_threadsafe(self.stop)
            uvicorn_handler(received, frame)

        signal.signal(number, handler)

    def _warm_up(self, warm_up: Callable[[], None]) -> None:
        started = time.monotonic()
        try:
            warm_up()
        except Exception:
            logger.critical("The warm-up failed, so this server cannot solve", exc_info=True)
            os._exit(STARTUP_FAILURE)  # with this status, uvicorn does not restart a worker
        gc.freeze()  # a full collection stops every thread, so spare it the libraries' objects
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._warm.set_result, None)
            logger.info("Ready after %.1f s", time.monotonic() - started)
