"""Bounded effort. Every loop that can run long pays the meter as it goes."""

from typing import Final

from sapper.solver.kernel.compiling import kernel
from sapper.solver.kernel.machine import read_fresh
from sapper.solver.kernel.structs import Longs, Struct, array

# Effort is counted, not timed, so that results repeat. A unit is roughly a nanosecond.
MILLISECOND: Final = 1_000_000
UNLIMITED: Final = 1 << 60


class Meter(Struct):
    left: int
    stopped: Longs = array(1)  # another thread sets element 0 to end the work


@kernel
def spend(meter: Meter, effort: int) -> bool:
    """Pay for some work. False means stop."""
    meter.left -= effort
    return meter.left >= 0 and not read_fresh(meter.stopped)


@kernel
def hold_back(meter: Meter, effort: int) -> int:
    """Leave at most `effort` on the meter. Returns the rest, for the caller to put back."""
    rest = max(0, meter.left - effort)
    meter.left -= rest
    return rest
