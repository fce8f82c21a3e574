"""What explanations cost on expert positions, beside plain answers: python -m benchmarks.explaining"""

import statistics
import time
from functools import partial

import sapper
from benchmarks.boards import expert_positions

CALLS = {
    "deductions": sapper.deductions,
    "deductions, explained": partial(sapper.deductions, explain=True),
    "hint, with no proof (`detail: exists`)": partial(sapper.hint, detail="exists"),
    "hint, with its proof": sapper.hint,
}


def main() -> None:
    positions = expert_positions(300)
    medians = {name: [] for name in CALLS}
    for _ in range(5):
        for name, call in CALLS.items():
            seconds = []
            for rows in positions:
                started = time.thread_time()
                call(rows, 99)
                seconds.append(time.thread_time() - started)
            medians[name].append(statistics.median(seconds))
    plain = statistics.median(medians["deductions"])
    for name, rounds in medians.items():
        median = statistics.median(rounds)
        print(f"{name}: median {median * 1000:.2f} ms, {median / plain:.1f} times plain deductions")


if __name__ == "__main__":
    main()
