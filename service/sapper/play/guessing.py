"""Set up the `best` strategy."""

import json
from functools import cache
from pathlib import Path
from typing import Final

import numpy as np

from sapper.play.kernel.best import Mind
from sapper.play.kernel.outlook import FEATURES, HIDDEN
from sapper.solver.kernel.meter import MILLISECOND
from sapper.solver.rules import Floats

WEIGHTS_FILE: Final = Path(__file__).with_name("outlook.json")

_MOST_LAYOUTS: Final = 5000
_SEARCH_EFFORT: Final = 1000 * MILLISECOND
_FINALISTS: Final = 4


def new_mind() -> Mind:
    """One for each thread. It can be used for any number of games."""
    mind = Mind()
    mind.most_layouts, mind.search_effort, mind.ahead.finalists = _MOST_LAYOUTS, _SEARCH_EFFORT, _FINALISTS
    mind.fitted = True
    mind.ahead.outlook.hidden_weights[:FEATURES], mind.ahead.outlook.output_weights[:HIDDEN] = _weights()
    return mind


@cache
def _weights() -> tuple[Floats, Floats]:
    stored = json.loads(WEIGHTS_FILE.read_text())
    return np.array(stored["hidden"]), np.array(stored["output"])
