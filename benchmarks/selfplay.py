"""Measure `best` with little noise: python -m benchmarks.selfplay GAMES [FIRST] [SETTING=VALUE ...]

No game is lost to a guess. It goes on in a layout where the guess was safe, and its weight is multiplied by
the guess's exact safety. A searched endgame scores its exact chance. The mean weight is the win rate.
"""

import math
import sys
import time

import numpy as np

from sapper.board.grid import neighbour_table
from sapper.board.position import COVERED, MINE
from sapper.play.guessing import new_mind
from sapper.play.kernel import best, deducing, game, lookahead, view
from sapper.solver import quick
from sapper.solver.kernel import compiling, counting
from sapper.solver.kernel.workspace import DONE, Memory

ROWS, COLS, MINES = 16, 30, 99
EFFORT = 10**9


class Player:
    def __init__(self, **settings: int) -> None:
        compiling.compile_entries()
        self.memory, self.game, self.view, self.mind = Memory(1 << 20), game.Game(), view.View(), new_mind()
        self.work = self.memory.work
        view.set_grid(self.view, neighbour_table(ROWS, COLS), COLS)
        for name, value in settings.items():
            setattr(self.mind, name, value)

    def play(self, number: int) -> float:
        """A game's weight. The first probe is a safe corner."""
        rng, weight = np.random.default_rng(number), 1.0
        self.game.mined[: ROWS * COLS] = np.append(0, rng.permutation(ROWS * COLS - 1) < MINES)
        game.begin(self.game, self.view)
        game.guess(self.game, self.view, 0)
        while game.play_logic(self.game, self.view, self.work, EFFORT) == DONE and self.game.safe_left:
            place = best.choose_guess(self.view, self.work, self.mind)
            if not math.isnan(self.mind.win_probability):
                return weight * self.mind.win_probability
            weight *= self._survive(place, int(rng.integers(2**53)))
            game.guess(self.game, self.view, place)
        return weight * (self.game.safe_left == 0)

    def _survive(self, place: int, seed: int) -> float:
        """Make sure that a cell is safe. Returns the chance that it was."""
        work = self.work
        deducing.pose(self.view, work)
        counting.count(work, EFFORT)
        log_layouts = work.answer.log_layouts
        lookahead.suppose_safe(self.view, work, place)
        work.question.rule_count -= 1  # whatever it shows
        counting.count(work, EFFORT)
        if self.game.mined[place]:
            self._deal_again(seed)
        self.view.codes[place] = COVERED
        return math.exp(work.answer.log_layouts - log_layouts)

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
    weights = np.array([player.play(number) for number in range(first, first + games)])
    cost = (time.process_time() - started) / games
    print(f"{settings} {weights.mean():.2%} ± {1.96 * weights.std() / games**0.5:.2%}, {cost * 1000:.1f} ms")


if __name__ == "__main__":
    main()
