"""The operations of a running server, as Python methods. Importing this loads no solver."""

import inspect
import time
from collections.abc import Sequence
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any, Final, Self, TypeVar

import httpx
from pydantic import BaseModel, ValidationError
from pydantic_core import PydanticSerializationError

from sapper import errors
from sapper.errors import InvalidInput, SapperError
from sapper.schemas import layouts, positions, puzzles
from sapper.schemas.boards import AnyBoard, AnyCell, plain_fields
from sapper.schemas.common import Problem, Request
from sapper.schemas.constraints import Constraints, ConstraintsRequest
from sapper.schemas.conversions import Conversion, ConversionRequest
from sapper.schemas.simulations import Simulation, SimulationRequest

Asked = TypeVar("Asked", bound=Request)
Reply = TypeVar("Reply", bound=BaseModel)

_BUSY: Final = (429, 503)
_SHORTEST_PAUSE: Final = 0.1  # so that `Retry-After: 0` cannot be followed for ever
_ERROR_OF_TYPE: Final = {
    error.type: error
    for _, error in inspect.getmembers(errors, inspect.isclass)
    if issubclass(error, SapperError) and error is not SapperError
}


class NoService(SapperError):
    type = "no-service"
    title = "No sapper server answered"
    status = 502


class ServerProblem(SapperError):
    """A server's problem that has no class of its own. `document()` gives it as it came."""


class Client:
    """Options are the fields of the matching request. Threads may share one client.

    A busy server's `Retry-After` is followed while a call's pauses add up to `max_wait` seconds at most.
    `timeout` is the seconds allowed to the network, on top of a request's own time limit.
    """

    def __init__(
        self, url: str, api_key: str | None = None, *, max_wait: float = 10, timeout: float = 5
    ) -> None:
        if api_key is not None and not (api_key.isascii() and api_key.isprintable() and api_key.strip()):
            raise InvalidInput("api_key must be printable ASCII, and not empty")
        address = _address(url)
        self._url = str(address.copy_with(userinfo=b"")).rstrip("/")  # for messages, so with no password
        self._max_wait, self._timeout = max_wait, timeout
        headers = {"Authorization": f"Bearer {api_key.strip()}"} if api_key else {}
        self._http = httpx.Client(base_url=address, headers=headers, timeout=timeout)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def deductions(self, board: AnyBoard, mines: int | None = None, **options: Any) -> positions.Deductions:
        """Every covered cell that is forced."""
        request = _read(positions.DeductionsRequest, board=board, mines=mines, **options)
        return self.ask("deductions", request, positions.Deductions)

    def probabilities(
        self, board: AnyBoard, mines: int | None = None, **options: Any
    ) -> positions.Probabilities:
        """Each cell's chance of a mine. The reply says whether it is `exact`."""
        request = _read(positions.ProbabilitiesRequest, board=board, mines=mines, **options)
        return self.ask("probabilities", request, positions.Probabilities)

    def consistency(self, board: AnyBoard, mines: int | None = None, **options: Any) -> positions.Consistency:
        """A layout that fits, or the clues that clash."""
        request = _read(positions.PositionRequest, board=board, mines=mines, **options)
        return self.ask("consistency", request, positions.Consistency)

    def hint(self, board: AnyBoard, mines: int | None = None, **options: Any) -> positions.Hint:
        """What to probe next, and why."""
        request = _read(positions.HintRequest, board=board, mines=mines, **options)
        return self.ask("hint", request, positions.Hint)

    def analysis(self, board: AnyBoard, mines: int | None = None, **options: Any) -> positions.Analysis:
        """Deductions, probabilities and a hint, from one solve."""
        request = _read(positions.AnalysisRequest, board=board, mines=mines, **options)
        return self.ask("analysis", request, positions.Analysis)

    def samples(self, board: AnyBoard, mines: int | None = None, **options: Any) -> positions.Samples:
        """Random layouts that fit: `count` of them, from `seed`."""
        request = _read(positions.SamplesRequest, board=board, mines=mines, **options)
        return self.ask("samples", request, positions.Samples)

    def simulate(self, **options: Any) -> Simulation:
        """How often a strategy wins, in as many of `games` as fit in the time limit."""
        return self.ask("simulations", _read(SimulationRequest, **options), Simulation)

    def check_puzzle(self, board: AnyBoard, mines: int | None = None, **options: Any) -> puzzles.PuzzleCheck:
        """Whether a pencil puzzle has exactly one solution, and how hard it is."""
        request = _read(puzzles.PuzzleCheckRequest, board=board, mines=mines, **options)
        return self.ask("puzzles/check", request, puzzles.PuzzleCheck)

    def generate_puzzle(self, rows: int, cols: int, mines: int, **options: Any) -> puzzles.GeneratedPuzzle:
        """A pencil puzzle with one solution and no clue to spare."""
        request = _read(puzzles.PuzzleGenerateRequest, rows=rows, cols=cols, mines=mines, **options)
        return self.ask("puzzles/generate", request, puzzles.GeneratedPuzzle)

    def check_layout(
        self, layout: AnyBoard, start: AnyCell | None = None, **options: Any
    ) -> layouts.LayoutCheck:
        """Whether logic alone clears a layout from its first probe."""
        request = _read(layouts.LayoutCheckRequest, layout=layout, start=start, **options)
        return self.ask("layouts/check", request, layouts.LayoutCheck)

    def generate_layout(
        self, rows: int = 16, cols: int = 30, mines: int = 99, start: AnyCell | None = None, **options: Any
    ) -> layouts.GeneratedLayout:
        """A layout that logic alone clears from its first probe."""
        fields = {"rows": rows, "cols": cols, "mines": mines, "start": start}
        request = _read(layouts.LayoutGenerateRequest, **fields, **options)
        return self.ask("layouts/generate", request, layouts.GeneratedLayout)

    def convert(self, board: AnyBoard, to: str | None = None, **options: Any) -> Conversion:
        """How a board was read, its equations, and its text in the format `to`."""
        return self.ask("convert", _read(ConversionRequest, board=board, to=to, **options), Conversion)

    def constraints(self, rules: Sequence[object], mines: int | None = None, **options: Any) -> Constraints:
        """The chance of a mine in each named cell, under rules that need no grid."""
        request = _read(ConstraintsRequest, rules=rules, mines=mines, **options)
        return self.ask("constraints", request, Constraints)

    def ask(self, name: str, request: Request, reply: type[Reply]) -> Reply:
        """Post a request model to the route `/v1/{name}`."""
        try:
            body = request.model_dump_json(exclude_unset=True, warnings=False)
        except PydanticSerializationError as error:
            raise InvalidInput(f"the request cannot be written as JSON: {error}") from None
        response = self._send(
            "POST",
            name,
            content=body,
            headers={"Content-Type": "application/json"},
            timeout=httpx.Timeout(self._timeout, read=request.time_limit + self._timeout),
        )
        return self._parse(response, reply)

    def _send(self, method: str, path: str, **options: Any) -> httpx.Response:
        """A successful response, or else the server's problem as an error."""
        patience = self._max_wait
        while True:
            try:
                response = self._http.request(method, f"/v1/{path}", **options)
            except (httpx.HTTPError, UnicodeError) as error:
                raise NoService(f"no reply from {self._url}: {str(error) or type(error).__name__}") from None
            if response.is_success:
                return response
            pause = _retry_after(response)
            if pause is None or pause > patience:
                self._parse(response, Problem)
                raise _rebuild(response.json())
            time.sleep(pause)
            patience -= pause

    def _parse(self, response: httpx.Response, model: type[Reply]) -> Reply:
        try:
            return model.model_validate_json(response.content, strict=True)
        except ValidationError:
            status = response.status_code
            raise NoService(f"{self._url} answered HTTP {status}, but not as sapper does") from None


def _read(model: type[Asked], /, **fields: Any) -> Asked:
    return model.read(plain_fields(fields))


def _address(url: str) -> httpx.URL:
    with suppress(httpx.InvalidURL, UnicodeError):
        address = httpx.URL(url)
        if address.scheme in ("http", "https") and address.host and not address.query:
            return address
    raise InvalidInput("url must look like http://127.0.0.1:8000")


def _retry_after(response: httpx.Response) -> float | None:
    if response.status_code not in _BUSY:
        return None
    when = response.headers.get("Retry-After", "")
    with suppress(ValueError, OverflowError):
        seconds = float(when) if when.isdecimal() else parsedate_to_datetime(when).timestamp() - time.time()
        return max(seconds, _SHORTEST_PAUSE)
    return None


def _rebuild(document: dict[str, Any]) -> SapperError:
    error = _ERROR_OF_TYPE.get(document["type"], ServerProblem)(document["detail"])
    known = error.document()
    error.members = {key: value for key, value in document.items() if known.get(key) != value}
    return error
