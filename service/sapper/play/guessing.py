"""Set up the `best` strategy."""

from typing import Final

from sapper.play.kernel.best import Mind
from sapper.solver.kernel.meter import MILLISECOND

_MOST_LAYOUTS: Final = 5000
_SEARCH_EFFORT: Final = 1000 * MILLISECOND


def new_mind() -> Mind:
    """One for each thread. It can be used for any number of games."""
    mind = Mind()
    mind.most_layouts, mind.search_effort = _MOST_LAYOUTS, _SEARCH_EFFORT
    return mind
