"""Measure `best` with little noise: python -m benchmarks.selfplay GAMES [FIRST] [SETTING=VALUE ...]

No game is lost to a guess. It goes on in a layout where the guess was safe, and its weight is multiplied by
the guess's exact safety. A searched endgame scores its exact chance. The mean weight is the win rate.
"""

import math
import sys
import time
from typing import NamedTuple

import numpy as np

from sapper.board.grid import neighbour_table
from sapper.board.position import COVERED, MINE
from sapper.play.guessing import new_mind
from sapper.play.kernel import best, deducing, game, lookahead, outlook, view
from sapper.solver import quick
from sapper.solver.kernel import compiling, counting
from sapper.solver.kernel.workspace import DONE, Memory

EXPERT = (16, 30, 99)
EFFORT = 10**9


class Step(NamedTuple):
    """One guess. All but its safety is known only when it came from look-ahead."""

    safety: float
    best_score: float = math.nan
    formula: float = math.nan  # this and the features are of the position that the guess revealed
    features: np.ndarray | None = None


class Player:
    def __init__(self, **settings: int) -> None:
        compiling.compile_entries()
        self.memory, self.game, self.view, self.mind = Memory(1 << 20), game.Game(), view.View(), new_mind()
        self.work = self.memory.work
        for name, value in settings.items():
            setattr(self.mind.ahead if name == "finalists" else self.mind, name, value)

    def play(self, number: int, size=EXPERT, exploring: float = 0.0) -> tuple[list[Step], float]:
        """A game's guesses, and its chance after the last of them. The first probe is a safe corner."""
        rows, cols, mines = size
        rng, steps = np.random.default_rng(number), []
        view.set_grid(self.view, neighbour_table(rows, cols), cols)
        self.game.mined[: rows * cols] = np.append(0, rng.permutation(rows * cols - 1) < mines)
        game.begin(self.game, self.view)
        game.guess(self.game, self.view, 0)
        while game.play_logic(self.game, self.view, self.work, EFFORT) == DONE and self.game.safe_left:
            place = best.choose_guess(self.view, self.work, self.mind)
            if not math.isnan(self.mind.win_probability):
                return steps, self.mind.win_probability
            if self.mind.ranked > 1 and exploring and rng.random() < exploring:
                place = int(self.mind.ahead.places[0, int(self.mind.ranked * rng.random() ** 2)])
            steps.append(self._survive(place, int(rng.integers(2**53)), describing=exploring > 0))
            game.guess(self.game, self.view, place)
        return steps, float(self.game.safe_left == 0)

    def _survive(self, place: int, seed: int, describing: bool) -> Step:
        work, question, ahead = self.work, self.work.question, self.mind.ahead
        deducing.pose(self.view, work)
        counting.count(work, EFFORT)
        log_layouts = work.answer.log_layouts
        shown = lookahead.suppose_safe(self.view, work, place)
        question.rule_count -= 1
        counting.count(work, EFFORT)
        step = Step(math.exp(work.answer.log_layouts - log_layouts))
        if self.game.mined[place]:
            self._deal_again(seed)
        if describing and self.mind.basis == best.LOOKAHEAD:
            question.rule_count += 1
            question.needs[shown] = self.game.clues[place] - self.view.mines_around[place]
            counting.count(work, EFFORT)
            outlook.appraise(self.view, work, ahead.twins, ahead.outlook)
            features = ahead.outlook.features[: outlook.FEATURES].copy()
            step = Step(step.safety, ahead.scores[0, 0], ahead.outlook.formula, features)
        self.view.codes[place] = COVERED
        return step

    def _deal_again(self, seed: int) -> None:
        """Replace the layout with one drawn from the question just counted."""
        codes, cells = self.view.codes[: self.view.places], self.work.question.cell_count
        mined, enrolled = self.game.mined[: len(codes)], self.view.place_of[:cells]
        mined[:] = codes == MINE
        mined[enrolled] = quick.draw(self.work, 1, seed)[0]
        spare = np.setdiff1d(np.flatnonzero(codes == COVERED), enrolled)
        mined[np.random.default_rng(seed).permutation(spare)[: self.view.total - int(mined.sum())]] = True
        game.count_clues(self.game, self.view)


def main() -> None:
    games, first = [*(int(word) for word in sys.argv[1:] if "=" not in word), 0][:2]
    settings = dict(word.split("=") for word in sys.argv[1:] if "=" in word)
    player = Player(**{name: int(value) for name, value in settings.items()})
    started = time.process_time()
    played = map(player.play, range(first, first + games))
    weights = np.array([math.prod(step.safety for step in steps) * ending for steps, ending in played])
    cost = (time.process_time() - started) / games
    print(f"{settings} {weights.mean():.2%} ± {1.96 * weights.std() / games**0.5:.2%}, {cost * 1000:.1f} ms")


if __name__ == "__main__":
    main()
