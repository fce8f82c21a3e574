"""Ordinary requests while eight clients send hopeless boards: python -m benchmarks.overload [SECONDS]"""

import random
import sys
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from benchmarks.boards import expert_positions, lattice
from benchmarks.clients import ROUTES, Client, Reply, memory_mb, spoiled
from tests.server import running_server

HOPELESS_CLIENTS = 8
SIDES = (21, 23, 25, 41, 101, 255)  # the small ones look worth counting, and fill the memory cap
TIME_LIMITS = (0.5, 2, 2, 6)
PAUSE_WHEN_REFUSED = 0.05


def send_hopeless(port: int, seed: int, done: threading.Event) -> Counter:
    client, rng, statuses = Client(port), random.Random(seed), Counter()
    boards = [lattice(side, side, seed) for side in SIDES]
    while not done.is_set():
        board, mines = rng.choice(boards)
        fields = {"board": board, "mines": mines, "time_limit": rng.choice(TIME_LIMITS)}
        status = client.ask(f"/v1/{rng.choice(ROUTES)}", fields).status
        statuses[status] += 1
        if status == 503:
            time.sleep(PAUSE_WHEN_REFUSED)
    return statuses


def send_ordinary(port: int, positions: list[list[str]], seconds: float) -> dict[str, list[Reply]]:
    client, rng, replies = Client(port), random.Random(0), defaultdict(list)
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        position = {"board": rng.choice(positions), "mines": 99}
        for kind, path, fields in (
            ("hint", "/v1/hint", position),
            ("probabilities", "/v1/probabilities", position),
            ("impossible", "/v1/hint", position | {"board": spoiled(position["board"])}),
            ("healthz", "/healthz", None),
        ):
            replies[kind].append(client.ask(path, fields))
            time.sleep(0.005)
    return replies


def p95_ms(replies: list[Reply]) -> float:
    return 1000 * np.quantile([reply.seconds for reply in replies], 0.95)


def main(seconds: float = 15) -> None:
    positions, done = expert_positions(40), threading.Event()
    with running_server() as server, ThreadPoolExecutor(HOPELESS_CLIENTS) as pool:
        quiet = send_ordinary(server.port, positions, 2)
        crowd = [pool.submit(send_hopeless, server.port, seed, done) for seed in range(HOPELESS_CLIENTS)]
        try:
            loaded = send_ordinary(server.port, positions, seconds)
        finally:
            done.set()
        hopeless = sum((client.result() for client in crowd), Counter())
        peak = memory_mb("VmHWM", server.process.pid)
    print("| Request | p95 alone, ms | p95 under load, ms | Statuses under load |\n|---|---|---|---|")
    for kind, replies in loaded.items():
        statuses = dict(Counter(reply.status for reply in replies))
        print(f"| {kind} | {p95_ms(quiet[kind]):.1f} | {p95_ms(replies):.1f} | {statuses} |")
    print(f"\nhopeless boards' statuses: {dict(hopeless)}; the server's peak memory: {peak:.0f} MB")


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
