"""A mixed load on a server, a worker and a Redis that is frozen and restarted on the way.

Run `python -m benchmarks.soak`. It exits with 1 on a wrong answer, a 500, a logged error or growing memory.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx

from benchmarks.soak_load import PATIENCE, Load
from tests.redis_server import RedisServer
from tests.server import INHERITED, running_server

KEY = "soak"
CLIENTS = ["single", "single", "hard", "batch", "job", "game", "scrape"]
# What happens to Redis, and after what share of the run. `stop` is a SIGKILL.
OUTAGES = [(0.2, "freeze", "thaw"), (0.4, "stop", "start"), (0.6, "freeze", "thaw"), (0.7, "stop", "start")]
LONGEST_OUTAGE = 15  # seconds
MOST_GROWTH = 1.1  # of the median memory, from the second quarter of the run to the last
STAGES = 8
CUT_SHORT = "without completing response"  # how uvicorn logs a download that lost its Redis


@contextmanager
def running_worker(env: dict[str, str], log: Path) -> Iterator[subprocess.Popen]:
    with log.open("w") as output:
        command = [sys.executable, "-m", "sapper", "worker"]
        worker = subprocess.Popen(command, env=INHERITED | env, stdout=output, stderr=output)
    try:
        yield worker
    finally:
        worker.terminate()
        worker.wait()


def tree_megabytes(root: int) -> float:
    """The resident memory of a process and all its descendants."""
    listing = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,rss="], text=True)
    processes = [tuple(map(int, line.split())) for line in listing.splitlines()]
    tree = [root]
    for member in tree:
        tree += [pid for pid, parent, _ in processes if parent == member]
    return sum(rss for pid, _, rss in processes if pid in tree) * 1024 / 1e6


def disrupt(redis: RedisServer, seconds: float, over: threading.Event) -> None:
    started = time.monotonic()
    for share, fail, mend in OUTAGES:
        if over.wait(started + share * seconds - time.monotonic()):
            return
        print(f"{time.monotonic() - started:4.0f} s: {fail} Redis", flush=True)
        getattr(redis, fail)()
        over.wait(min(LONGEST_OUTAGE, seconds / 20))
        getattr(redis, mend)()


def run(load: Load, redis: RedisServer, roots: dict[str, int], seconds: float) -> dict:
    """Gives the memory of each tree of processes, second by second."""
    threads = [threading.Thread(target=load.repeat, args=(kind, seed)) for seed, kind in enumerate(CLIENTS)]
    memory = {name: [] for name in roots}
    try:
        for thread in threads:
            thread.start()
        while len(load.checked) < len(set(CLIENTS)) and not load.faults:
            time.sleep(0.1)  # the clock starts once every kind is answered, and so every process is up
        threads.append(threading.Thread(target=disrupt, args=(redis, seconds, load.over)))
        threads[-1].start()
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            time.sleep(min(1, seconds / 40))
            for name, root in roots.items():
                memory[name].append(tree_megabytes(root))
    finally:
        load.over.set()
        for thread in threads:
            thread.join()
    return memory


def medians(samples: list[float], parts: int) -> list[float]:
    size = len(samples)
    return [statistics.median(samples[size * i // parts : size * (i + 1) // parts]) for i in range(parts)]


def report(load: Load, memory: dict[str, list[float]], logs: str) -> list[str]:
    """Print the figures, and give the reasons to fail."""
    print(f"\n{'kind':18}{'status':>6}{'replies':>10}")
    for (kind, status), count in sorted(load.statuses.items()):
        print(f"{kind:18}{status:6}{count:10,}")
    print(
        "\nanswers checked:", ", ".join(f"{kind} {count:,}" for kind, count in sorted(load.checked.items()))
    )
    failures = list(load.faults)
    internal = sum(count for (_, status), count in load.statuses.items() if status == 500)
    lines = [line for line in logs.splitlines() if CUT_SHORT not in line]
    errors = [line[:600] for line in lines if '"level": "error"' in line or "Traceback" in line]
    print(f"wrong or missing answers: {len(load.faults)}; 500s: {internal}; errors logged: {len(errors)}")
    failures += errors + [f"{internal} replies were 500"] * bool(internal)

    print(f"\nmedian MB in each of {STAGES} stages")
    for name, samples in memory.items():
        _, early, _, late = medians(samples, 4)
        stages = "".join(f"{median:6.0f}" for median in medians(samples, STAGES))
        print(f"{name:8}{stages}   peak {max(samples):.0f}, growth {late / early - 1:+.1%}")
        if late > early * MOST_GROWTH:
            failures.append(f"the {name} grew from {early:.0f} MB to {late:.0f} MB")
    return failures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--workers", type=int, default=1, help="server processes")
    options = parser.parse_args()

    with (
        tempfile.TemporaryDirectory() as folder,
        RedisServer(Path(folder), "--appendonly", "yes", "--appendfsync", "always") as redis,
    ):
        env = {"SAPPER_REDIS_URL": redis.url, "SAPPER_API_KEYS": KEY, "SAPPER_RATE_LIMIT": "100000/second"}
        env["SAPPER_JOB_RETENTION"] = str(PATIENCE)
        worker_log = Path(folder, "worker.log")
        with (
            running_server(env, workers=options.workers) as server,
            running_worker(env, worker_log) as worker,
        ):
            server.client.headers["Authorization"] = f"Bearer {KEY}"
            server.client.timeout = httpx.Timeout(PATIENCE)
            load = Load(server.client)
            roots = {"server": server.process.pid, "worker": worker.pid}
            memory = run(load, redis, roots, options.seconds)
            failures = report(load, memory, server.log() + worker_log.read_text())
    for failure in failures[:20]:
        print("FAILED", failure)
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
