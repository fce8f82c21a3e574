"""Exit statuses, and the errors that only a command line meets."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import Any

from sapper.cli.terminal import say
from sapper.errors import ImpossiblePosition, OutOfTime, SapperError


class Status(IntEnum):
    ANSWERED = 0
    FAILED = 1
    BAD_INPUT = 2
    IMPOSSIBLE = 3
    OUT_OF_TIME = 4
    NO_SERVICE = 5


class NoService(SapperError):
    type = "no-service"
    title = "No sapper server answered"
    status = 502


class ServerProblem(SapperError):
    """A server's problem document, passed on as it came."""

    def __init__(self, document: dict[str, Any]) -> None:
        super().__init__(document["detail"])
        self.members = document


def status_of(error: SapperError) -> Status:
    problem = error.document()
    if problem["type"] == ImpossiblePosition.type:
        return Status.IMPOSSIBLE
    if problem["type"] == OutOfTime.type:
        return Status.OUT_OF_TIME
    if problem["status"] in (400, 413, 422):
        return Status.BAD_INPUT
    return Status.NO_SERVICE if isinstance(error, (NoService, ServerProblem)) else Status.FAILED


@contextmanager
def printing_problems(as_json: bool) -> Iterator[None]:
    """Under --json, a failure prints its problem document where the reply would have gone."""
    try:
        yield
    except SapperError as error:
        if as_json:
            say(json.dumps(error.document(), separators=(",", ":")))
        raise
