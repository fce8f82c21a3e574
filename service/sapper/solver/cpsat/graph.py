"""Rules as a graph: what they force one at a time, their components, and windows on them."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence

from sapper.solver.cpsat.pace import Pace
from sapper.solver.rules import Rules

Rule = tuple[tuple[int, ...], int]  # cells, and how many of them are mines
Values = dict[int, int]  # mines by cell


class Clash(Exception):
    """No layout fits. `near` is a cell where the trouble showed, unless it lies with the total."""

    def __init__(self, near: int | None = None) -> None:
        self.near = near


def listed(rules: Rules, pace: Pace) -> list[Rule]:
    cells, starts = tuple(rules.cells.tolist()), rules.starts.tolist()
    return [
        (cells[starts[r] : starts[r + 1]], need) for r, need in pace.each(enumerate(rules.needs.tolist()))
    ]


def can_hold(rule: Rule) -> bool:
    return 0 <= rule[1] <= len(rule[0])


def given(rule: Rule, known: Mapping[int, int]) -> Rule:
    """What the rule says of the cells that are not known."""
    cells, need = rule
    rest = tuple([cell for cell in cells if cell not in known])
    return rule if len(rest) == len(cells) else (rest, need - sum([known.get(cell, 0) for cell in cells]))


class Graph:
    def __init__(self, rules: Sequence[Rule], pace: Pace) -> None:
        self.rules = rules
        self.pace = pace
        # Tuples of numbers drop out of garbage collection, whose pauses would overshoot a deadline.
        rules_of: dict[int, tuple[int, ...]] = defaultdict(tuple)
        for r, (cells, _) in pace.each(enumerate(rules)):
            for cell in cells:
                rules_of[cell] += (r,)
        self.rules_of = dict(rules_of)

    def settle(self) -> tuple[Values, "Graph"]:
        """The cells that full and empty rules force, and the rules left over. Raises Clash."""
        known: Values = {}
        rules = list(self.rules)
        waiting = list(range(len(rules)))
        for r in self.pace.each(waiting):
            cells, need = rules[r] = given(rules[r], known)
            if not can_hold(rules[r]):
                raise Clash(next(iter(self.rules[r][0]), None))
            if need in (0, len(cells)):
                for cell in cells:
                    known[cell] = min(need, 1)
                    waiting += self.rules_of[cell]
        return known, Graph(list(dict.fromkeys(rule for rule in rules if rule[0])), self.pace)

    def around(self, centre: int, size: int) -> list[int]:
        """About `size` cells, nearest the centre first. Fewer only when they are a whole component."""
        cells, seen = [centre], {centre}
        for cell in self.pace.each(cells):
            if len(cells) >= size:
                break
            for r in self.rules_of[cell]:
                fresh = [other for other in self.rules[r][0] if other not in seen]
                seen.update(fresh)
                cells += fresh
        return cells

    def windows(self, size: int, wanted: Container[int] | None = None) -> Iterator[list[int]]:
        """Overlapping windows that have each wanted cell well inside one of them."""
        covered: set[int] = set()
        for cell in self.pace.each(self.rules_of):
            if cell not in covered and (wanted is None or cell in wanted):
                window = self.around(cell, size)
                covered.update(window if len(window) < size else window[: size // 2])
                yield window

    def components(self) -> Iterator[list[Rule]]:
        return map(self.touching, self.windows(len(self.rules_of) + 1))

    def numbers_touching(self, cells: Iterable[int]) -> list[int]:
        return sorted({r for cell in self.pace.each(cells) for r in self.rules_of[cell]})

    def touching(self, cells: Iterable[int]) -> list[Rule]:
        return [self.rules[r] for r in self.numbers_touching(cells)]

    def pinned(self, window: Sequence[int], values: Mapping[int, int]) -> list[Rule]:
        """The rules on a window while every cell outside it keeps its value in a fitting layout."""
        inside = set(window)
        parts = (
            tuple([cell for cell in cells if cell in inside])
            for cells, _ in self.pace.each(self.touching(window))
        )
        return [(part, sum([values[cell] for cell in part])) for part in parts]
