"""Seeded random numbers (SplitMix64), the same on every machine and thread."""

import numpy as np

from sapper.solver.kernel.compiling import kernel
from sapper.solver.kernel.structs import Struct


class Dice(Struct):
    state: int


@kernel
def scramble(number: int) -> int:
    bits = np.uint64(number)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(bits ^ (bits >> np.uint64(31)))  # type: ignore[return-value]


@kernel
def uniform(dice: Dice) -> float:
    """From 0 up to, but not including, 1."""
    dice.state = np.int64(np.uint64(dice.state) + np.uint64(0x9E3779B97F4A7C15))  # type: ignore[assignment]
    return (scramble(dice.state) & ((1 << 53) - 1)) / (1 << 53)


@kernel
def below(dice: Dice, bound: int) -> int:
    return int(uniform(dice) * bound)
