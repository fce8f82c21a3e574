"""Lay mines at random."""

from typing import Final

from sapper.play.kernel.game import Game
from sapper.play.kernel.view import View
from sapper.solver.kernel.compiling import entry
from sapper.solver.kernel.dice import Dice, below, scramble

# What is kept free of mines.
NOTHING: Final = 0
START: Final = 1
OPENING: Final = 2  # the start and its neighbours


@entry
def seed_game(dice: Dice, seed: int, number: int) -> None:
    """Give each numbered game a stream of its own, so that games can be played in any order."""
    dice.state = scramble(scramble(seed) ^ number)


@entry
def deal(game: Game, view: View, dice: Dice, mines: int, start: int, protected: int) -> None:
    """Fill `game.mined`, each allowed layout being equally likely. The mines must fit."""
    for place in range(view.places):
        game.mined[place] = True  # until its turn comes, this says that it may hold a mine
    room = view.places
    if protected != NOTHING:
        game.mined[start] = False
        room -= 1
    if protected == OPENING:
        for i in range(view.degrees[start]):
            game.mined[view.neighbours[start, i]] = False
        room -= view.degrees[start]
    for place in range(view.places):
        if game.mined[place]:
            mined = below(dice, room) < mines
            game.mined[place] = mined
            mines -= mined
            room -= 1
