"""`best` on numbered expert games: python -m benchmarks.record OUTCOMES [RIVAL]

OUTCOMES is a file written by `sapper simulate --outcomes`, and RIVAL another player's on the same deals.
Prints the win rate, the paired difference, and the time that a hint takes.
"""

import random
import sys
import time
from pathlib import Path

import numpy as np

import sapper
from benchmarks.boards import lucky_game

GAMES_TIMED = 300


def read_outcomes(path: str) -> np.ndarray:
    return np.array(list(Path(path).read_text().strip()), int)


def interval(values: np.ndarray) -> str:
    return f"{values.mean():.2%} ± {1.96 * values.std() / len(values) ** 0.5:.2%}"


def time_hints() -> None:
    rng, seconds = random.Random(0), {"safe": [], "guess": [], "done": []}
    for _ in range(GAMES_TIMED):
        for rows in lucky_game(16, 30, 99, rng):
            started = time.thread_time()
            kind = sapper.hint(rows, 99).kind
            seconds[kind].append(time.thread_time() - started)
    for name, times in ("all hints", [*seconds["safe"], *seconds["guess"]]), ("guesses", seconds["guess"]):
        median, slow = np.quantile(times, [0.5, 0.99]) * 1000
        print(f"{len(times)} {name}: median {median:.1f} ms of CPU, p99 {slow:.0f} ms")


def main() -> None:
    ours, *rivals = map(read_outcomes, sys.argv[1:])
    print(f"{len(ours)} games: {interval(ours)}")
    for theirs in rivals:
        games = min(len(ours), len(theirs))
        lead = interval(ours[:games] - theirs[:games])
        print(f"the first {games}: {lead} above the rival's {theirs[:games].mean():.2%}")
    sapper.hint(["."])
    time_hints()


if __name__ == "__main__":
    main()
