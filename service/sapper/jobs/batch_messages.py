"""What a pool and its processes say to each other: pickles, each after its length, on a private socket."""

import pickle
from struct import Struct
from typing import Final, NamedTuple

from sapper.jobs.effort import Effort

LENGTH: Final = Struct("!Q")
STOP: Final = "stop"  # to a process: end the line in hand at once, as nobody wants its result


class Start(NamedTuple):
    """The first message to a process. It replies with an empty report once it can solve at full speed."""

    cache_url: str | None


class Report(NamedTuple):
    """From a process that was sent a list of lines. If one line is in neither field, its report follows."""

    results: list[bytes]  # of the first lines
    unstarted: int  # this many of the last lines are handed back
    efforts: list[Effort]  # since the last report


def framed(message: object) -> bytes:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return LENGTH.pack(len(data)) + data
