"""Jobs on a real server, Redis and workers: python -m benchmarks.jobs scaling|redis|largest

scaling  lines a second with one worker and with two
redis    what a chunk costs Redis
largest  a job at both limits: the server's memory, and its latency meanwhile
"""

import json
import statistics
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import cycle, islice
from pathlib import Path

from benchmarks.boards import expert_positions
from benchmarks.clients import Client, memory_mb
from sapper.jobs.chunking import MOST_LINES
from sapper.schemas.jobs import MAX_JOB_BYTES, MAX_JOB_LINES
from tests.jobs.fleet import running_worker
from tests.redis_server import RedisServer
from tests.server import Server, running_server

ROUNDS = 7
SLOW_SECONDS = 10
POSITIONS = 500  # more than a chunk holds, so that compression gains nothing from repeats


def expert_lines(count: int, op: str = "deductions", width: int = 0) -> Iterator[bytes]:
    """Each is padded inside to at least `width` bytes."""
    inputs = [json.dumps({"board": board, "mines": 99}) for board in expert_positions(POSITIONS)]
    for n, fields in enumerate(islice(cycle(inputs), count)):
        yield (f'{{"id": {n}, "op": "{op}", "input": {fields}'.ljust(width - 2) + "}\n").encode()


@contextmanager
def workers(redis: RedisServer, count: int) -> Iterator[None]:
    with ExitStack() as stack:
        for _ in range(count):
            stack.enter_context(running_worker(redis.url, module="sapper")).wait_until_ready()
        yield


def submit(server: Server, body: bytes | Iterable[bytes]) -> str:
    return server.client.post("/v1/jobs", content=body, timeout=600).raise_for_status().headers["Location"]


def wait(server: Server, path: str) -> None:
    while (job := server.client.get(path).json())["state"] != "done":
        time.sleep(0.1)
    assert not job["lines_failed"], job


def simulation_lines(count: int) -> Iterator[bytes]:
    for seed in range(count):
        fields = {"strategy": "csp", "games": 10, "seed": seed, "time_limit": 30}
        yield json.dumps({"op": "simulations", "input": fields}).encode() + b"\n"


def scaling(server: Server, redis: RedisServer) -> None:
    print(
        "| Lines | One worker, a second | Two workers | Ratio | Ratio in each round |\n|---|---|---|---|---|"
    )
    for op, lines in ("simulations", [*simulation_lines(2000)]), ("deductions", [*expert_lines(50_000)]):
        rounds = [[rate(server, redis, size, lines) for size in (1, 2)] for _ in range(ROUNDS)]
        one, two = map(statistics.median, zip(*rounds, strict=True))
        ratios = ", ".join(f"{pair[1] / pair[0]:.2f}" for pair in rounds)
        print(f"| `{op}` | {one:,.0f} | {two:,.0f} | {two / one:.2f} | {ratios} |", flush=True)


def rate(server: Server, redis: RedisServer, size: int, lines: list[bytes]) -> float:
    with workers(redis, size):
        started = time.perf_counter()
        wait(server, submit(server, b"".join(lines)))
        return len(lines) / (time.perf_counter() - started)


def counters(redis: RedisServer) -> dict[str, float]:
    info = redis.client.info("all")
    return {
        "Calls": sum(info.get(f"cmdstat_{name}", {}).get("calls", 0) for name in ("evalsha", "info")),
        "Commands": info["total_commands_processed"],
        "KB in": info["total_net_input_bytes"] / 1000,
        "KB out": info["total_net_output_bytes"] / 1000,
        "KB logged": info["aof_current_size"] / 1000,
        "Script ms": info.get("cmdstat_evalsha", {}).get("usec", 0) / 1000,
        "Redis CPU ms": 1000 * (info["used_cpu_sys"] + info["used_cpu_user"]),
    }


def redis_cost(server: Server, redis: RedisServer, count: int = 64 * MOST_LINES) -> None:
    redis.client.config_set("auto-aof-rewrite-percentage", 0)
    columns = ["Lines", *counters(redis), "KB waiting", "KB done", "Worker ms"]
    print(f"| Operation | {' | '.join(columns)} |\n|{'---|' * (1 + len(columns))}")
    for op in "deductions", "probabilities":
        body, before, empty = b"".join(expert_lines(count, op)), counters(redis), kilobytes(redis)
        path = submit(server, body)
        key = f"sapper:job:{path.rpartition('/')[2]}"
        chunks, waiting = redis.client.hlen(f"{key}:chunks"), kilobytes(redis) - empty
        with workers(redis, 1):
            started = time.perf_counter()
            while redis.client.hget(key, "state") != b"done":
                time.sleep(0.1)
            elapsed = 1000 * (time.perf_counter() - started)
        done = kilobytes(redis) - empty
        assert server.client.get(f"{path}/results").content.count(b'"status":200') == count
        spent = (value - before[name] for name, value in counters(redis).items())
        print(f"| `{op}` |", *(f"{n / chunks:,.1f} |" for n in (count, *spent, waiting, done, elapsed)))
    with workers(redis, 1):
        submit(server, 1000 * b'{"op": "simulations", "input": {"games": 10000000, "time_limit": 0.5}}\n')
        before = counters(redis)
        time.sleep(SLOW_SECONDS)
        spent = (
            f"{name} {(value - before[name]) / SLOW_SECONDS:.1f}" for name, value in counters(redis).items()
        )
        print("\nA second of one worker on half-second lines:", ", ".join(spent))


def kilobytes(redis: RedisServer) -> float:
    return redis.client.info("memory")["used_memory"] / 1000


def largest(server: Server, redis: RedisServer) -> None:
    with tempfile.TemporaryFile() as file, ThreadPoolExecutor(1) as pool:
        file.writelines(expert_lines(MAX_JOB_LINES, width=MAX_JOB_BYTES // MAX_JOB_LINES))
        file.seek(0)
        before, started = memory_mb("VmRSS", server.process.pid), time.perf_counter()
        submitting, client, waits = pool.submit(submit, server, file), Client(server.port), []
        while not submitting.done():
            waits.append(1000 * client.ask("/healthz").seconds)
            time.sleep(0.02)
    print(
        f"Accepted in {time.perf_counter() - started:.0f} s, taking {kilobytes(redis) / 1000:.0f} MB of Redis"
    )
    print(
        f"/healthz meanwhile: median {statistics.median(waits):.1f} ms, slowest {max(waits):.0f} ms",
        flush=True,
    )
    with workers(redis, 2):
        wait(server, submitting.result())
    started, count = time.perf_counter(), 0
    with server.client.stream("GET", f"{submitting.result()}/results") as response:
        for count, line in enumerate(response.iter_lines(), 1):
            assert line.startswith(f'{{"id":{count - 1},"status":200')
    print(f"{count:,} results in order, read in {time.perf_counter() - started:.0f} s")
    print(f"The server's memory rose by at most {memory_mb('VmHWM', server.process.pid) - before:.0f} MB")


def main() -> None:
    figures = {"scaling": scaling, "redis": redis_cost, "largest": largest}
    if len(sys.argv) != 2 or sys.argv[1] not in figures:
        sys.exit(__doc__)
    with (
        tempfile.TemporaryDirectory() as folder,
        RedisServer(Path(folder), "--appendonly", "yes", "--appendfsync", "always") as redis,
        running_server({"SAPPER_REDIS_URL": redis.url}) as server,
    ):
        figures[sys.argv[1]](server, redis)


if __name__ == "__main__":
    main()
