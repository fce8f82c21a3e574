"""`sapper worker`."""

from typing import Annotated

from typer import Option

from sapper.errors import InvalidInput, SapperError


def worker(
    processes: Annotated[int, Option(min=1, max=256, help="Worker processes; each uses one core.")] = 1,
    check: Annotated[
        bool, Option("--check", help="Only check: exit with 0 if a worker is alive on this machine.")
    ] = False,
) -> None:
    """Take jobs from the Redis at SAPPER_REDIS_URL."""
    if check:
        from sapper.jobs.health import worker_is_alive

        if not worker_is_alive():
            raise SapperError("no worker is alive on this machine")
        return

    from sapper.jobs.supervisor import supervise
    from sapper.settings import read_settings

    if not (redis_url := read_settings().redis_url):
        raise InvalidInput("a worker needs SAPPER_REDIS_URL; `sapper batch` works without Redis")
    supervise(redis_url, processes)
