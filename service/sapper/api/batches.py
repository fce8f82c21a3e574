"""The route for batches."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated, Final

from fastapi import APIRouter, Depends, FastAPI, Request, Response

from sapper.api.batch_spec import BATCH_ROUTE
from sapper.api.callers import charge_lines
from sapper.api.metrics import count_solve
from sapper.api.spooling import Upload, spooled
from sapper.api.streaming import Results
from sapper.errors import Overloaded, Unavailable
from sapper.jobs.batch_cores import usable_cores
from sapper.jobs.batch_pool import Pool
from sapper.schemas.lines import MAX_BATCH_BYTES, MAX_BATCH_LINES, split_lines

MOST_BATCHES: Final = 8  # at once, in one server process
_NICENESS: Final = 10  # so that single requests get nine tenths of a core that both want


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    settings = app.state.settings
    processes = settings.batch_processes or -(-usable_cores() // settings.workers)
    pool = app.state.batch_pool = Pool(processes, settings.cache_location, _NICENESS, count_solve)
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
    return Results(results, upload.lines, state.settings.upload_wait)
