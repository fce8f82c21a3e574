"""One worker's go at one chunk."""

import logging
import time
from collections.abc import Callable
from typing import Final

from sapper.errors import SapperError, UnknownFormat
from sapper.jobs.answering import answer_line, fail_line
from sapper.jobs.chunking import chunks_of
from sapper.schemas.lines import Line
from sapper.schemas.sizes import MIB
from sapper.solver.budget import Budget
from sapper.solver.context import Cache
from sapper.store.chunks import Claim
from sapper.store.job_format import Chunk, unpack_chunk

MOST_DEATHS: Final = 3
_MOST_RESULT_BYTES: Final = MIB

logger = logging.getLogger(__name__)


class Attempt:
    def __init__(self, claim: Claim, cache: Cache, on_line: Callable[[], None]) -> None:
        self.claim, self._cache, self._on_line = claim, cache, on_line
        self._budget: Budget | None = None
        self._stopped = False

    def stop(self) -> None:
        """Give up the line in hand. Safe from any thread."""
        self._stopped = True
        if self._budget:
            self._budget.stop()

    def run(self, until: float) -> tuple[list[bytes], list[Chunk]]:
        """The results of the first lines, and the other lines as new chunks. No line starts after `until`."""
        job_id, chunk, deaths = self.claim
        try:
            lines = unpack_chunk(chunk)
        except UnknownFormat as error:
            logger.error("Job %s, chunk %s: %s", job_id, chunk.name, error.detail)
            return [fail_line(Line(chunk.start + n + 1, b""), error) for n in range(chunk.size)], []
        if deaths > 0 and len(lines) > 1:  # from now on, a death points at one line
            return [], list(chunks_of(lines, chunk.start, most_lines=1))
        if deaths >= MOST_DEATHS:
            logger.error(
                "Job %s, line %d: given up, since %d workers died on it", job_id, lines[0].number, deaths
            )
            return [fail_line(lines[0], SapperError(f"{deaths} workers died while running this line"))], []
        results = self._answer(lines, until)
        rest = lines[len(results) :]
        # In halves, so that a run of slow lines reaches twice as many workers with each turn.
        return results, list(chunks_of(rest, chunk.start + len(results), most_lines=(len(rest) + 1) // 2))

    def _answer(self, lines: list[Line], until: float) -> list[bytes]:
        results, size = [], 0
        for line in lines:
            self._on_line()
            result = answer_line(line, self._cache, self._new_budget)
            if self._stopped:  # it may have been cut short
                break
            results.append(result)
            size += len(result)
            if size >= _MOST_RESULT_BYTES or time.monotonic() >= until:
                break
        return results

    def _new_budget(self, seconds: float) -> Budget:
        budget = self._budget = Budget(seconds)
        if self._stopped:
            budget.stop()
        return budget
