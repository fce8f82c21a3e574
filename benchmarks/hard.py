"""Exact answers on large and hard boards, beside ms_toollib: python -m benchmarks.hard [CASES.jsonl]"""

import json
import multiprocessing
import os
import resource
import sys
import time
from collections.abc import Iterator
from multiprocessing.connection import Connection
from pathlib import Path

import ms_toollib

import sapper
from benchmarks.boards import lattice, scattered
from benchmarks.scaling import half_played
from benchmarks.speed import as_toollib
from sapper.errors import OutOfTime
from sapper.operations.warmup import warm_up

PEER_SECONDS = 6
PEER_BYTES = 3 * 2**30


def seeded_cases() -> Iterator[tuple[str, list[str], int]]:
    for side in 50, 100, 200:
        yield f"played-{side}x{side}", *half_played(side)
    for side in 30, 40:
        yield f"scattered-{side}x{side}", *scattered(side, side, density=0.2)
    for side in 11, 15:
        yield f"lattice-{side}x{side}", *lattice(side, side)


def run_peer(board: list[str], mines: int, pipe: Connection) -> None:
    resource.setrlimit(resource.RLIMIT_AS, (PEER_BYTES, PEER_BYTES))
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())  # a failure is reported in the table
    matrix = as_toollib(board)
    pipe.send("started")
    started = time.perf_counter()
    ms_toollib.cal_probability_onboard(matrix, mines)
    pipe.send(time.perf_counter() - started)


def peer_and_ratio(board: list[str], mines: int, ours: float) -> str:
    here, there = multiprocessing.Pipe()
    child = multiprocessing.get_context("spawn").Process(target=run_peer, args=(board, mines, there))
    child.start()
    there.close()
    try:
        here.recv()
        if not here.poll(PEER_SECONDS):
            return f"over {PEER_SECONDS} | over {PEER_SECONDS / ours:.0f}"
        theirs = here.recv()
    except EOFError:
        return "failed | "
    else:
        return f"{theirs:.3g} | {theirs / ours:.0f}"
    finally:
        child.kill()
        child.join()


def main() -> None:
    cases = seeded_cases()
    if len(sys.argv) > 1:
        lines = map(json.loads, Path(sys.argv[1]).read_text().splitlines())
        cases = ((case["name"], case["board"], case["mines"]) for case in lines)
    warm_up()
    print("| Board | sapper, s | ms_toollib, s | Ratio |\n|---|---|---|---|")
    for name, board, mines in cases:
        started = time.perf_counter()
        try:
            sapper.probabilities(board, mines, time_limit=30)  # only once: a repeat would come from the cache
        except OutOfTime:
            print(f"| {name} | refused | | |")
            continue
        ours = time.perf_counter() - started
        print(f"| {name} | {ours:.2g} | {peer_and_ratio(board, mines, ours)} |", flush=True)


if __name__ == "__main__":
    main()
