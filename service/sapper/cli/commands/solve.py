"""`sapper solve`."""

from sapper.board.reading import read_position
from sapper.cli import options
from sapper.cli.asking import ask
from sapper.cli.drawing import draw_analysis, draw_conflict
from sapper.cli.failures import printing_problems
from sapper.cli.source import STDIN, read_fields
from sapper.cli.terminal import note, say, width
from sapper.cli.wording import describe_hint
from sapper.errors import SapperError
from sapper.schemas.common import Conflict
from sapper.schemas.positions import Analysis, AnalysisRequest


def solve(
    file: options.FileArgument = STDIN,
    mines: options.MinesOption = None,
    density: options.DensityOption = None,
    flags: options.FlagsOption = None,
    topology: options.TopologyOption = None,
    engine: options.EngineOption = None,
    method: options.MethodOption = None,
    time_limit: options.TimeLimitOption = None,
    url: options.UrlOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Draw the board with its safe cells, mines, chances and next move."""
    with printing_problems(as_json):
        fields = read_fields(
            file,
            mines=mines,
            density=density,
            flags=flags,
            topology=topology,
            engine=engine,
            method=method,
            time_limit=time_limit,
        )
        request = AnalysisRequest.read(fields)
        rows = read_position(request.board).lines()
        try:
            reply = ask("analysis", request, Analysis, url)
        except SapperError as error:
            if not as_json and (conflict := error.members.get("conflict")):
                say(draw_conflict(rows, Conflict.model_validate(conflict), width()))
            raise
    if as_json:
        say(reply.model_dump_json())
        return
    say(draw_analysis(rows, reply, width()))
    for line in describe_hint(reply.hint):
        say(line)
    for warning in reply.warnings:
        note(f"warning: {warning}")
