"""The CP-SAT engine: witnesses, forced cells, counts and conflicts, with no help from the kernel."""

from sapper.solver.cpsat.conflict import minimal_conflict
from sapper.solver.cpsat.counting import count
from sapper.solver.cpsat.variation import find_other_layout, forced_cells
from sapper.solver.cpsat.witness import find_layout

__all__ = ["count", "find_layout", "find_other_layout", "forced_cells", "minimal_conflict"]
