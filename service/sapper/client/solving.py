"""A method for each stateless route."""

from collections.abc import Sequence
from typing import Any, TypeVar

from pydantic_core import PydanticSerializationError

from sapper.client.connection import Connection, Reply
from sapper.errors import InvalidInput
from sapper.schemas import layouts, positions, puzzles
from sapper.schemas.boards import AnyBoard, AnyCell, plain_fields
from sapper.schemas.common import Request
from sapper.schemas.constraints import Constraints, ConstraintsRequest
from sapper.schemas.conversions import Conversion, ConversionRequest
from sapper.schemas.simulations import Simulation, SimulationRequest

Asked = TypeVar("Asked", bound=Request)


class Solving(Connection):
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
            timeout=self._allowing(request.time_limit),
        )
        return self._parse(response, reply)


def _read(model: type[Asked], /, **fields: Any) -> Asked:
    return model.read(plain_fields(fields))
