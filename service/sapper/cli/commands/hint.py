"""`sapper hint`."""

from sapper.cli import options
from sapper.cli.asking import ask
from sapper.cli.failures import printing_problems
from sapper.cli.source import STDIN, read_fields
from sapper.cli.terminal import note, say
from sapper.cli.wording import describe_hint
from sapper.schemas.positions import Hint, HintRequest


def hint(
    file: options.FileArgument = STDIN,
    mines: options.MinesOption = None,
    density: options.DensityOption = None,
    flags: options.FlagsOption = None,
    topology: options.TopologyOption = None,
    engine: options.EngineOption = None,
    strategy: options.GuessStrategyOption = None,
    time_limit: options.TimeLimitOption = None,
    url: options.UrlOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Say which cell to probe next."""
    with printing_problems(as_json):
        fields = read_fields(
            file,
            mines=mines,
            density=density,
            flags=flags,
            topology=topology,
            engine=engine,
            strategy=strategy,
            time_limit=time_limit,
        )
        reply = ask("hint", HintRequest.read(fields), Hint, url)
    if as_json:
        say(reply.model_dump_json())
        return
    for line in describe_hint(reply):
        say(line)
    for warning in reply.warnings:
        note(f"warning: {warning}")
