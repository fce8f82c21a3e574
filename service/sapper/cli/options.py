"""Arguments that commands share. None leaves a field to the file, or to the API's default."""

from typing import Annotated

from typer import Argument, Option

from sapper.board.grid import Topology
from sapper.schemas.common import DEFAULT_TIME_LIMIT, MAX_TIME_LIMIT, Engine, Strategy
from sapper.schemas.positions import DEFAULT_DENSITY, Flags, Method

FileArgument = Annotated[str, Argument(help="A board, one row a line, or a JSON request. - is stdin.")]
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
GradedOption = Annotated[bool | None, Option("--graded/--ungraded", help="Grade it (the default), or not.")]
TimeLimitOption = Annotated[
    float | None, Option(help=f"Seconds. Default {DEFAULT_TIME_LIMIT:g}, at most {MAX_TIME_LIMIT:g}.")
]
UrlOption = Annotated[str | None, Option(help="Ask this server, such as http://127.0.0.1:8000.")]
JsonOption = Annotated[bool, Option("--json", help="Print the API's reply, or its problem document.")]
