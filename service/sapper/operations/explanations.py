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

    def step(self, number: int, inference: Inference) -> Step:
        scene = self._scene
        places = [scene.rule_places.item(rule) for rule in inference.rules]
        pattern = self._pattern(number, inference, places) if inference.kind == "pair" else None
        in_order = sorted(zip(places, inference.needs, strict=True))
        safe, mined = (self._cells(cells) for cells in (inference.safe, inference.mined))
        return Step(
            safe=safe,
            mined=mined,
            clues=[scene.cell(place) for place, _ in in_order],
            needs=[need for _, need in in_order],
            uses_total=inference.kind == "total",
            rule=inference.kind,
            pattern=pattern,
            text=f"{self._premise(number, inference, places, pattern)}, so {_conclusion(safe, mined)}.",
        )

    def _cells(self, cells: list[int]) -> list[Cell]:
        return self._scene.at(map(self._scene.cell_places.item, cells))

    def _premise(self, number: int, inference: Inference, places: list[int], pattern: Pattern | None) -> str:
        clues = [f"{self._scene.position.codes[place]} at {self._scene.cell(place)}" for place in places]
        needs = [self._needs(place, need) for place, need in zip(places, inference.needs, strict=True)]
        if inference.kind == "single" and inference.safe:
            has_mines = self._scene.position.codes[places[0]]
            return f"The {clues[0]} {'already touches all its mines' if has_mines else 'touches no mine'}"
        if inference.kind == "single":
            return f"The {clues[0]} {needs[0]} and has only {_count(len(inference.mined), 'cell')} left"
        if inference.kind == "pair":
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
        found = (self._prover.verdicts == MINED) & (self._prover.step_of < number)
        return (self._scene.puzzle.total or 0) - int(found.sum())

    def _pattern(self, number: int, inference: Inference, places: list[int]) -> Pattern | None:
        """A 1-2-1 or 1-2-2-1 is a 1-2 that is mirrored further along a wall."""
        if inference.needs == [1, 1]:
            return "1-1"
        if inference.needs != [2, 1]:
            return None
        (row, col), (one_row, one_col) = (divmod(place, self._scene.position.cols) for place in places)
        down, across = row - one_row, col - one_col
        if abs(down) + abs(across) == 1 and self._scene.request.topology in ("square", "torus"):
            line = [self._clue_before(number, row + i * down, col + i * across) for i in range(-1, 3)]
            for name, needs in ("1-2-1", [1, 2, 1]), ("1-2-2-1", [1, 2, 2, 1]):
                shape = line[: len(needs)]
                wall = {(cell.row if across else cell.col) for _, cells in shape for cell in cells}
                if [need for need, _ in shape] == needs and len(wall) == 1:
                    return name  # type: ignore[return-value]
        return "1-2"

    def _clue_before(self, number: int, row: int, col: int) -> tuple[int | None, list[Cell]]:
        """The need and the undecided cells of the clue here, if there is one, before a step."""
        scene, place = self._scene, row * self._scene.position.cols + col
        on_board = 0 <= row < scene.position.rows and 0 <= col < scene.position.cols
        rule = int(scene.rule_places.searchsorted(place))
        if not on_board or scene.codes[place] >= COVERED or place not in scene.rule_places[rule : rule + 1]:
            return None, []
        verdicts, step_of, cells = self._prover.verdicts, self._prover.step_of, self._prover.cells_of(rule)
        undecided = [cell for cell in cells if verdicts[cell] == UNDECIDED or step_of[cell] >= number]
        found = sum(verdicts.item(cell) for cell in cells if cell not in undecided)
        return scene.position.codes[place] - found, self._cells(undecided)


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
