"""Exit statuses, and how a failure is printed."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum

from sapper.cli.terminal import say
from sapper.errors import ImpossiblePosition, OutOfTime, SapperError


class Status(IntEnum):
    ANSWERED = 0
    FAILED = 1
    BAD_INPUT = 2
    IMPOSSIBLE = 3
    OUT_OF_TIME = 4
    NO_SERVICE = 5
    CHECK_FAILED = 6
    INTERRUPTED = 130


def status_of(error: SapperError) -> Status:
    if isinstance(error, ImpossiblePosition):
        return Status.IMPOSSIBLE
    if isinstance(error, OutOfTime):
        return Status.OUT_OF_TIME
    if error.document()["status"] in (400, 413, 422):
        return Status.BAD_INPUT
    # Every kind of error that is left is about a server.
    return Status.FAILED if type(error) is SapperError else Status.NO_SERVICE


@contextmanager
def printing_problems(as_json: bool) -> Iterator[None]:
    """Under --json, a failure prints its problem document where the reply would have gone."""
    try:
        yield
    except SapperError as error:
        if as_json:
            say(json.dumps(error.document(), separators=(",", ":")))
        raise
