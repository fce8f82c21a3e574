"""`python -m tests.jobs.job_rig`: the real command, with one more operation and shorter waits."""

import os
import signal
import time
from pathlib import Path

from pydantic import BaseModel

from sapper.schemas.common import Request


class Order(Request):
    n: int
    trace: str = ""  # a file that gets "n pid" when work starts
    gate: str = ""  # work until this file exists, or until stopped
    sleep: float = 0
    fault: str = ""  # "kill" or "hang"
    padding: int = 0


class Receipt(BaseModel):
    n: int
    cut_short: bool
    padding: str


def work(order, context):
    if order.trace:
        with Path(order.trace).open("a") as trace:
            trace.write(f"{order.n} {os.getpid()}\n")
    if order.fault == "kill":
        os.kill(os.getpid(), signal.SIGKILL)
    if order.fault == "hang":
        time.sleep(3600)
    while order.gate and not Path(order.gate).exists() and not context.budget.stopped:
        time.sleep(0.01)
    time.sleep(order.sleep)
    return Receipt(n=order.n, cut_short=context.budget.stopped, padding=os.urandom(order.padding).hex())


def rig():
    from sapper.jobs import worker
    from sapper.operations import table, warmup
    from sapper.store import chunks

    table.OPERATIONS["test/line"] = table.Operation(Order, Receipt, work)
    warmup.warm_up = lambda: None
    chunks.LEASE_SECONDS = 2
    worker.STUCK_SECONDS = float(os.environ.get("STUCK_SECONDS", worker.STUCK_SECONDS))


if __name__ == "__mp_main__":  # a worker process
    rig()
elif __name__ == "__main__":
    from sapper.cli import main

    main()
