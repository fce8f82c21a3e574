"""Any number of lines, sent to `/v1/batch` in pieces."""

import codecs
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import islice
from typing import Final

import httpx

from sapper.client.connection import Connection, NoService, streams_results
from sapper.client.outage import Outage
from sapper.client.sources import AnyLines, lines_of
from sapper.errors import BodyTooLarge, Unavailable
from sapper.schemas.common import MAX_TIME_LIMIT
from sapper.schemas.lines import MAX_BATCH_LINES, NDJSON, Line, LineResult
from sapper.schemas.sizes import MIB

_PIECE_BYTES: Final = 16 * MIB  # with one more line of any length, still within the limit
_LONGEST_SILENCE: Final = 10 * MAX_TIME_LIMIT  # a line may wait behind the slow lines of other batches


class Batches(Connection):
    def batch(self, lines: AnyLines) -> Iterator[LineResult]:
        """A result for each line, in order, as they arrive. Nothing is sent until you iterate.

        `lines` is an NDJSON file, as a path, bytes or an open file, or else a dictionary a line.
        """
        return self.answer_lines(lines_of(lines))

    def answer_lines(self, lines: Iterator[Line]) -> Iterator[LineResult]:
        """As `batch`. An error names its line by the number given here."""
        unanswered: deque[Line] = deque()
        most_lines, outage = MAX_BATCH_LINES, Outage(self._max_wait)
        while piece := _next_piece(unanswered, lines, most_lines):
            try:
                # Lines change nothing on a server, so those with no result can go again.
                with outage, closing(self._post(piece)) as response:
                    outage.reached |= streams_results(response)
                    for result in self._answers(response, piece):
                        unanswered.popleft()
                        outage.end()
                        yield result
            except BodyTooLarge as error:
                if len(piece) == 1:
                    raise
                # Half of a rate limit, so that a piece can fit beside the caller's other requests.
                most_lines = max(1, min(len(piece), error.members.get("max_lines", most_lines)) // 2)

    def _post(self, piece: list[Line]) -> httpx.Response:
        # With the mark, a garbled first line cannot pass for another encoding.
        body = codecs.BOM_UTF8 + b"\n".join(line.text for line in piece)
        timeout = self._allowing(_LONGEST_SILENCE)
        return self._send(
            "POST", "batch", stream=True, content=body, headers={"Content-Type": NDJSON}, timeout=timeout
        )

    def _answers(self, response: httpx.Response, piece: Iterable[Line]) -> Iterator[LineResult]:
        results = self._results(response)
        for line in piece:
            if (result := next(results, None)) is None:
                raise NoService(f"the reply from {self._url} ended before line {line.number}")
            if error := result.error:
                error.detail = f"line {line.number}: {error.detail.removeprefix(f'line {error.line}: ')}"
                error.line = line.number
                if error.type == Unavailable.type:
                    raise NoService(f"{self._url} did not run {error.detail}")
            yield result
        if next(results, None):
            raise self._not_sapper(response)


def _next_piece(unanswered: deque[Line], lines: Iterator[Line], most_lines: int) -> list[Line]:
    size = sum(len(line.text) for line in unanswered)
    while len(unanswered) < most_lines and size < _PIECE_BYTES and (line := next(lines, None)):
        unanswered.append(line)
        size += len(line.text)
    return list(islice(unanswered, most_lines))
