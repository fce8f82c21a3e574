"""Puzzles a second through /v1/batch, against one request each. Run `python -m benchmarks.batch`.

Also how long a single request takes while a batch has every core.
"""

import argparse
import json
import random
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import sapper
from benchmarks.clients import Client
from tests.server import running_server

CONNECTIONS = 8
WARM_UP_SECONDS = 6  # for every batch process to start

Way = Callable[[list[dict]], list[bool]]


def make_puzzles(count: int) -> list[dict]:
    """All different, from 6x6 to 10x10, each with one solution and no clue to spare."""
    sides = random.Random(1).choices(range(6, 11), k=count)
    made = (sapper.generate_puzzle(n, n, n * n // 4, seed=seed, graded=False) for seed, n in enumerate(sides))
    return [{"board": puzzle.board, "mines": puzzle.mines} for puzzle in made]


def batched(client: sapper.Client, puzzles: list[dict]) -> list[bool]:
    results = client.batch({"op": "puzzles/check", "input": puzzle} for puzzle in puzzles)
    return [result.output["valid"] for result in results]


def one_each(client: sapper.Client, puzzles: list[dict]) -> list[bool]:
    return [client.check_puzzle(**puzzle).valid for puzzle in puzzles]


def one_each_bare(port: int, connections: int, puzzles: list[dict]) -> list[bool]:
    def ask(share: list[dict]) -> list[bool]:
        client = Client(port)
        return [json.loads(client.ask("/v1/puzzles/check", puzzle).body)["valid"] for puzzle in share]

    with ThreadPoolExecutor(connections) as threads:
        shares = threads.map(ask, (puzzles[start::connections] for start in range(connections)))
        return [valid for share in shares for valid in share]


def rate(way: Way, puzzles: list[dict]) -> float:
    started = time.perf_counter()
    verdicts = way(puzzles)
    seconds = time.perf_counter() - started
    if verdicts != [True] * len(puzzles):
        raise RuntimeError("a valid puzzle was not found valid")
    return len(puzzles) / seconds


def within(seconds: float) -> Callable[[], bool]:
    end = time.monotonic() + seconds
    return lambda: time.monotonic() < end


def latency(port: int, puzzle: dict, going: Callable[[], bool]) -> str:
    client, times = Client(port), []
    while going():
        times.append(client.ask("/v1/puzzles/check", puzzle).seconds * 1000)
        time.sleep(0.01)
    return f"median {statistics.median(times):.1f} ms, p95 {statistics.quantiles(times, n=20)[-1]:.1f} ms"


def compare(ways: dict[str, Way], puzzles: list[dict], rounds: int) -> None:
    rates = [{name: rate(way, puzzles) for name, way in ways.items()} for _ in range(rounds)]
    batch = next(iter(ways))
    for name in ways:
        line = f"  {name:26}{statistics.median(row[name] for row in rates):6.0f} puzzles/s"
        if name != batch:
            ratios = [row[batch] / row[name] for row in rates]
            line += f"; batch ratio {statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
        print(line)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--puzzles", type=int, default=2000, help="each is sent once a round, each way")
    options = parser.parse_args()
    puzzles = make_puzzles(options.puzzles)

    with running_server() as server, sapper.Client(server.url) as client, ThreadPoolExecutor(1) as aside:
        ways = {
            "batch, sapper.Client": partial(batched, client),
            "one each, sapper.Client": partial(one_each, client),
            "one each, http.client": partial(one_each_bare, server.port, 1),
            f"one each, {CONNECTIONS} connections": partial(one_each_bare, server.port, CONNECTIONS),
        }
        warming = within(WARM_UP_SECONDS)
        while warming():
            batched(client, puzzles)
        for label, graded in ("ungraded", False), ("graded", True):
            print(f"{label} (target ratio 3)")
            compare(ways, [puzzle | {"graded": graded} for puzzle in puzzles], options.rounds)
        single = puzzles[0] | {"graded": False}
        print(f"a request alone           {latency(server.port, single, within(2))}")
        load = aside.submit(batched, client, puzzles * 3)
        print(f"a request beside a batch  {latency(server.port, single, lambda: not load.done())}")


if __name__ == "__main__":
    main()
