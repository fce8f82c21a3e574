"""`sapper hint`."""

from dataclasses import asdict

from sapper.cli.asking import Asking
from sapper.cli.options import DetailOption, Solving
from sapper.cli.source import Source
from sapper.cli.terminal import say, warn
from sapper.cli.wording import describe_hint, describe_steps
from sapper.schemas.positions import Hint, HintRequest


def hint(source: Source, solving: Solving, asking: Asking, detail: DetailOption = None) -> None:
    """Say which cell to probe next."""
    reply = asking.ask("hint", HintRequest.read(source.fields(detail=detail, **asdict(solving))), Hint)
    if asking.as_json:
        say(reply.model_dump_json())
        return
    for line in *describe_hint(reply), *describe_steps(reply.steps):
        say(line)
    warn(reply.warnings)
