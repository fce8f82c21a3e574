"""The solver's inferences as steps on the board, each with a sentence and, where it has one, a name."""

from sapper.board.position import COVERED
from sapper.operations.scene import Scene
from sapper.schemas.common import Cell
from sapper.schemas.proofs import Pattern, Step
from sapper.solver.proofs import Inference, Prover
from sapper.solver.rules import MINED, UNDECIDED

_MOST_NAMED = 8


class Narrator:
    def __init__(self, scene: Scene, prover: Prover) -> None:
        self._scene, self._prover = scene, prover

    def step(self, number: int) -> Step:
        scene, inference = self._scene, self._prover.step(number)
        in_order = sorted(zip(self._places(inference), inference.needs, strict=True))
        return Step(
            safe=self._cells(inference.safe),
            mined=self._cells(inference.mined),
            clues=[scene.cell(place) for place, _ in in_order],
            needs=[need for _, need in in_order],
            uses_total=inference.kind == "total",
            rule=inference.kind,
            pattern=self._pattern(number, inference),
            text=self.sentence(number, inference),
        )

    def sentence(self, number: int, inference: Inference) -> str:
        conclusion = _conclusion(self._cells(inference.safe), self._cells(inference.mined))
        return f"{self._premise(number, inference)}, so {conclusion}."

    def _places(self, inference: Inference) -> list[int]:
        return list(map(self._scene.rule_places.item, inference.rules))

    def _cells(self, cells: list[int]) -> list[Cell]:
        return self._scene.at(map(self._scene.cell_places.item, cells))

    def _premise(self, number: int, inference: Inference) -> str:
        places = self._places(inference)
        clues = [f"{self._scene.position.codes[place]} at {self._scene.cell(place)}" for place in places]
        needs = [self._needs(place, need) for place, need in zip(places, inference.needs, strict=True)]
        if inference.kind == "single" and inference.safe:
            has_mines = self._scene.position.codes[places[0]]
            return f"The {clues[0]} {'already touches all its mines' if has_mines else 'touches no mine'}"
        if inference.kind == "single":
            return f"The {clues[0]} {needs[0]} and has only {_count(len(inference.mined), 'cell')} left"
        if inference.kind == "pair":
            pattern = self._pattern(number, inference)
            first = f"{f'A {pattern}: the' if pattern else 'The'} {clues[0]} {needs[0]}"
            if not inference.mined:
                return f"{first} among cells that all touch the {clues[1]}, which needs no more than that"
            shared = f"the cells that it shares with the {clues[1]} can hold only {inference.needs[1]}"
            return f"{first}, and {shared}{', which completes that clue' * bool(inference.safe)}"
        listed = _listed([f"the {clue}" for clue in clues])
        if inference.kind == "chain":
            return f"No other choice satisfies {listed} together"
        left = self._mines_left(number)
        if not clues:
            return (
                f"Just {_count(left, 'mine is', 'mines are')} left for as many cells"
                if left
                else "Every mine is found"
            )
        return f"With {_count(left, 'mine')} left to place, no other choice satisfies {listed}"

    def _needs(self, place: int, need: int) -> str:
        return f"needs {_count(need, 'mine' if need == self._scene.position.codes[place] else 'more mine')}"

    def _mines_left(self, number: int) -> int:
        return (self._scene.puzzle.total or 0) - self._prover.mines_before(number)

    def _pattern(self, number: int, inference: Inference) -> Pattern | None:
        """A 1-2-1 or 1-2-2-1 is a 1-2 that is mirrored further along a wall."""
        if inference.kind != "pair" or inference.needs not in ([1, 1], [2, 1]):
            return None
        if inference.needs == [1, 1]:
            return "1-1"
        (row, col), (one_row, one_col) = (
            divmod(place, self._scene.position.cols) for place in self._places(inference)
        )
        down, across = row - one_row, col - one_col
        if abs(down) + abs(across) != 1 or self._scene.request.topology not in ("square", "torus"):
            return "1-2"
        line = [(row + i * down, col + i * across) for i in range(-1, 3)]
        beyond = self._clue_before(number, *line[2])[0]
        if beyond == 1 or (beyond == 2 and self._clue_before(number, *line[3])[0] == 1):
            cells = [cell for place in line[: beyond + 2] for cell in self._clue_before(number, *place)[1]]
            if len({cell.row if across else cell.col for cell in self._cells(cells)}) == 1:
                return "1-2-1" if beyond == 1 else "1-2-2-1"
        return "1-2"

    def _clue_before(self, number: int, row: int, col: int) -> tuple[int, list[int]]:
        """The need and the undecided cells of the clue here, before a step. With no clue the need is 0."""
        position, place = self._scene.position, row * self._scene.position.cols + col
        if not (
            0 <= row < position.rows and 0 <= col < position.cols and 0 < position.codes[place] < COVERED
        ):
            return 0, []
        need, undecided = position.codes[place], []
        for cell in self._prover.cells_of(int(self._scene.rule_places.searchsorted(place))):
            verdict = self._prover.verdict_before(cell, number)
            if verdict == UNDECIDED:
                undecided.append(cell)
            need -= verdict == MINED
        return need, undecided


def _conclusion(safe: list[Cell], mined: list[Cell]) -> str:
    parts = []
    if mined:
        parts.append(f"{_listed(list(map(str, mined)))} {'are mines' if len(mined) > 1 else 'is a mine'}")
    if safe:
        parts.append(f"{_listed(list(map(str, safe)))} {'are' if len(safe) > 1 else 'is'} safe")
    return ", and ".join(parts)


def _count(number: int, one: str, many: str | None = None) -> str:
    return f"{number} {one if number == 1 else many or one + 's'}"


def _listed(names: list[str]) -> str:
    if len(names) > _MOST_NAMED:
        names = [*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
