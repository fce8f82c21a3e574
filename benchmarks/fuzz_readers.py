"""Mutate boards of every format, accepting only a reading or InvalidInput.

python -m benchmarks.fuzz_readers [SECONDS]
"""

import resource
import sys
import time
from collections import Counter
from itertools import count

from tests.board.fuzzing import floods, mutant, outcome


def main(seconds: float) -> None:
    slowest = (0.0, "")
    for name, board, format in floods():
        began = time.process_time()
        outcome(board, format=format)
        slowest = max(slowest, (time.process_time() - began, f"{name} as {format}"))
    print(f"slowest 8 MiB input: {slowest[0] * 1000:.0f} ms, {slowest[1]}")

    outcomes: Counter[str] = Counter()
    longest, end = 0.0, time.monotonic() + seconds
    for seed in count():
        board, options = mutant(seed)
        began = time.process_time()
        try:
            outcomes[outcome(board, **options)] += 1
        except Exception as error:
            error.add_note(f"seed {seed}: {board!r} {options}")
            raise
        longest = max(longest, time.process_time() - began)
        if time.monotonic() > end:
            break
    print(f"{outcomes.total()} mutants: {dict(outcomes)}; slowest {longest * 1000:.0f} ms")
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MiB")


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 30)
