"""The route for batches."""

import asyncio
import logging
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager
from typing import Annotated, Final

from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from sapper.api.batch_spec import BATCH_ROUTE
from sapper.api.callers import charge_lines
from sapper.api.spooling import Upload, spooled
from sapper.errors import Overloaded, Unavailable
from sapper.jobs.batch_cores import usable_cores
from sapper.jobs.batch_pool import Pool
from sapper.schemas.lines import MAX_BATCH_BYTES, MAX_BATCH_LINES, NDJSON, split_lines

MOST_BATCHES: Final = 8  # at once, in one server process
_NICENESS: Final = 10  # so that single requests get nine tenths of a core that both want
_PIECE: Final = 2**16

logger = logging.getLogger(__name__)


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    settings = app.state.settings
    processes = settings.batch_processes or -(-usable_cores() // settings.workers)
    pool = app.state.batch_pool = Pool(processes, settings.cache_location, _NICENESS)
    app.state.batch_places = asyncio.Semaphore(MOST_BATCHES)
    stopping = app.state.lifecycle.stopping
    stopping.add_done_callback(lambda _: pool.stop(Unavailable("the server is shutting down")))
    try:
        yield
    finally:
        await pool.close()


router = APIRouter(lifespan=_lifespan)


async def _admitted(request: Request) -> AsyncIterator[Upload]:
    """The upload, which keeps its place and its file until the response ends."""
    state = request.app.state
    if state.batch_places.locked():
        raise Overloaded(f"{MOST_BATCHES} batches are in progress, which is the limit")
    async with state.batch_places, spooled(request, MAX_BATCH_BYTES, MAX_BATCH_LINES) as upload:
        if not state.lifecycle.ready:
            await state.lifecycle.wait_until_ready(state.settings.ready_wait)
        await charge_lines(request, upload.lines)
        yield upload


@router.post("/v1/batch", **BATCH_ROUTE)
async def batch(request: Request, upload: Annotated[Upload, Depends(_admitted)]) -> Response:
    state = request.app.state
    results = state.batch_pool.answer(split_lines(upload.file))
    return _Results(results, upload.lines, state.settings.upload_wait)


class _Results(StreamingResponse):
    """A stream whose work ends as soon as its reader leaves, or reads nothing for `wait` seconds."""

    def __init__(self, results: AsyncGenerator[list[bytes], None], lines: int, wait: float) -> None:
        headers = {"Sapper-Lines": str(lines), "X-Accel-Buffering": "no"}  # or nginx holds results back
        super().__init__((), headers=headers, media_type=NDJSON)
        self._results, self._wait = results, wait

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with aclosing(self._results), asyncio.TaskGroup() as tasks:
            sending = tasks.create_task(self._send_all(send))
            listening = tasks.create_task(self.listen_for_disconnect(receive))
            sending.add_done_callback(lambda _: listening.cancel())
            listening.add_done_callback(lambda _: sending.cancel())

    async def _send_all(self, send: Send) -> None:
        async def send_body(body: bytes) -> None:
            async with asyncio.timeout(self._wait):
                await send({"type": "http.response.body", "body": body, "more_body": bool(body)})

        await send({"type": "http.response.start", "status": self.status_code, "headers": self.raw_headers})
        try:
            async for results in self._results:
                data = b"".join(results)
                for start in range(0, len(data), _PIECE):
                    await send_body(data[start : start + _PIECE])
            await send_body(b"")
        except TimeoutError:  # the connection closes with no last chunk, which a client reports as an error
            logger.warning("A batch was cut off, as its client read nothing for %g s", self._wait)
