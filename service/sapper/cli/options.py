"""Arguments that commands share. None leaves a field to the file, or to the API's default."""

from dataclasses import dataclass
from typing import Annotated

from typer import Option

from sapper.board.grid import Topology
from sapper.schemas.common import DEFAULT_TIME_LIMIT, MAX_TIME_LIMIT, Engine, Strategy
from sapper.schemas.positions import DEFAULT_DENSITY, Detail, Flags, Method

UrlOption = Annotated[str | None, Option(help="Ask this server, such as http://127.0.0.1:8000.")]
ApiKeyOption = Annotated[
    str | None, Option(envvar="SAPPER_API_KEY", help="For --url. The variable keeps it out of `ps`.")
]
MinesOption = Annotated[
    int | None, Option("--mines", "-m", help="All mines on the board, known and flagged ones included.")
]
DensityOption = Annotated[
    float | None, Option(help=f"Without --mines: each cell's prior chance. Default {DEFAULT_DENSITY}.")
]
FlagsOption = Annotated[Flags | None, Option(help="Flags are opinions (ignore, the default) or mines.")]
TopologyOption = Annotated[Topology | None, Option(help="Which cells touch. Default square.")]
EngineOption = Annotated[Engine | None, Option(help="cpsat has the CP-SAT model answer alone.")]
MethodOption = Annotated[Method | None, Option(help="exact fails rather than estimate.")]
GuessStrategyOption = Annotated[Strategy | None, Option(help="How to guess. Default best.")]
DetailOption = Annotated[Detail | None, Option(help="exists: must I guess? area: which clues? Default move.")]
ExplainOption = Annotated[bool | None, Option("--explain", help="Show the reasoning, step by step.")]
GradedOption = Annotated[bool | None, Option("--graded/--ungraded", help="Grade it (the default), or not.")]
TimeLimitOption = Annotated[
    float | None, Option(help=f"Seconds. Default {DEFAULT_TIME_LIMIT:g}, at most {MAX_TIME_LIMIT:g}.")
]


@dataclass(frozen=True)
class Solving:
    """The options of every command that weighs a position."""

    density: DensityOption = None
    flags: FlagsOption = None
    engine: EngineOption = None
    strategy: GuessStrategyOption = None
    explain: ExplainOption = None
    time_limit: TimeLimitOption = None


def given(**values: object) -> dict[str, object]:
    return {name: value for name, value in values.items() if value is not None}
