"""The counting kernel, compiled by Numba. docs/solver.md walks through it."""
