"""Why cells are forced, in steps that a person can check, always the easiest one next."""

from collections import Counter
from contextlib import suppress
from typing import Final, NamedTuple, Self

import numpy as np

from sapper.errors import OutOfTime
from sapper.schemas.common import Engine
from sapper.schemas.proofs import Rule as Kind
from sapper.solver import quick
from sapper.solver.context import Context
from sapper.solver.cores import Rule, forcing_rules, renumbered
from sapper.solver.inquiry import Inquiry
from sapper.solver.kernel import proving
from sapper.solver.kernel.workspace import NONE
from sapper.solver.lending import Lender
from sapper.solver.rules import CLEAR, MINED, UNDECIDED, Ints, Puzzle, Verdicts

_TARGETS_TRIED: Final = 3  # for each hard step; the shortest of their proofs is taken

_trails: Final = Lender(proving.Trail)


class Inference(NamedTuple):
    """One step. In a pair, the first rule is the one whose own cells are mines."""

    kind: Kind
    rules: list[int]
    needs: list[int]  # of those rules, before the step
    safe: list[int]
    mined: list[int]


class Proof(NamedTuple):
    """The steps that lead to a cell, which the last of them decides."""

    steps: list[int]
    rules: Ints
    mines: Ints  # found before the last step
    uses_total: bool


class Prover:
    """Works through a puzzle that some layout fits. A context manager, as it borrows its memory."""

    def __init__(self, puzzle: Puzzle, given: Ints, engine: Engine, context: Context) -> None:
        self._puzzle, self._engine, self._context = puzzle, engine, context
        self._memory, self._trail = quick.workspaces.take(), _trails.take()
        self._work = self._memory.work
        self._hard: dict[int, Inference] = {}
        quick.load(self._work, puzzle)
        proving.begin_trail(self._work, self._trail, np.asarray(given, np.int32))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        quick.workspaces.give_back(self._memory)
        _trails.give_back(self._trail)

    @property
    def verdicts(self) -> Verdicts:
        """What the steps so far have decided."""
        return self._work.residue.verdicts[: self._puzzle.rules.cell_count].copy()

    def verdict_before(self, cell: int, step: int) -> int:
        verdict: int = self._work.residue.verdicts.item(cell)
        return verdict if self._trail.step_of.item(cell) < step else UNDECIDED

    def mines_before(self, step: int) -> int:
        verdicts = self.verdicts
        return int(((verdicts == MINED) & (self._trail.step_of[: len(verdicts)] < step)).sum())

    def easy_steps(self, pairs: bool = True) -> None:
        proving.take_easy_steps(self._work, self._trail, pairs, False)

    def prove(self, forced: Verdicts, *, until_safe: bool = False) -> bool:
        """Take steps until all of `forced` is explained, or some safe cell is. False if time ran out."""
        with suppress(OutOfTime):
            while True:
                proving.take_easy_steps(self._work, self._trail, True, until_safe)
                if until_safe and self._trail.easiest_safe != NONE:
                    return True
                targets = np.flatnonzero((forced != UNDECIDED) & (self.verdicts == UNDECIDED))
                if not len(targets):
                    return True
                self._take_hard_step(sorted(targets.tolist(), key=forced.__getitem__), forced)
        return False

    def counts(self) -> dict[Kind, int]:
        steps = self._trail.steps
        pairs = int(((self._trail.richer[:steps] != NONE) & (self._trail.poorer[:steps] != NONE)).sum())
        hard = Counter(step.kind for step in self._hard.values())
        return {"single": steps - pairs - len(self._hard), "pair": pairs, **hard}

    @property
    def step_count(self) -> int:
        return self._trail.steps

    def step(self, number: int) -> Inference:
        if number in self._hard:
            return self._hard[number]
        trail = self._trail
        richer, poorer = trail.richer.item(number), trail.poorer.item(number)
        step = Inference("single" if NONE in (richer, poorer) else "pair", [], [], [], [])
        for rule, needs, decided in (
            (richer, trail.richer_needs, step.mined),
            (poorer, trail.poorer_needs, step.safe),
        ):
            if rule != NONE:
                step.rules.append(rule)
                step.needs.append(needs.item(number))
                decided.extend(cell for cell in self.cells_of(rule) if trail.step_of.item(cell) == number)
        return step

    def easiest_safe_proof(self) -> Proof | None:
        """Of the safe cell that is easiest to see, among those reached so far."""
        trail, uses_total = self._trail, False
        last, rules, mines = proving.trace_back(self._work, trail)
        for number, step in reversed(self._hard.items()):
            if trail.is_needed[number]:
                uses_total |= step.kind == "total"
                earlier = trail.step_of[[cell for rule in step.rules for cell in self.cells_of(rule)]]
                trail.is_needed[slice(number) if step.kind == "total" else earlier[earlier < number]] = True
                trail.is_read[step.rules] = True
                last, rules, mines = proving.trace_back(self._work, trail)
        if last == NONE:
            return None
        steps = trail.is_needed[: last + 1].nonzero()[0].tolist()
        return Proof(steps, trail.proof_rules[:rules].copy(), trail.proof_mines[:mines].copy(), uses_total)

    def proof_of(self, cell: int) -> Proof:
        """Of a cell that the steps so far have decided. A prover gives only one proof."""
        self._trail.easiest_safe = self._trail.step_of.item(cell)  # where tracing starts
        proof = self.easiest_safe_proof()
        assert proof is not None
        return proof

    def cells_of(self, rule: int) -> list[int]:
        rules = self._puzzle.rules
        cells: list[int] = rules.cells[rules.starts.item(rule) : rules.starts.item(rule + 1)].tolist()
        return cells

    def _take_hard_step(self, targets: list[int], forced: Verdicts) -> None:
        self._context.budget.leave_loop()
        self._context.budget.check()
        left = _Remainder(self, self._puzzle)
        chained = self._forced_by_clues_alone(left, targets)
        total = None if chained else left.total
        cell_count = None if chained else left.cell_count
        proofs = []
        for target in (chained or targets)[:_TARGETS_TRIED]:
            near = left.rules_from(target, everywhere=not chained)
            rules, denial = [left.rules[rule] for rule in near], ([target], 1 - forced.item(target))
            chosen = forcing_rules(rules, denial, cell_count, total, self._engine, self._context)
            proofs.append((sorted(near[i] for i in chosen), target))
        used, target = min(proofs, key=lambda proof: len(proof[0]))
        found = self._forced_by([left.rules[rule] for rule in used], targets, cell_count, total)
        cells = sorted({target, *found})
        self._hard[self._trail.steps] = Inference(
            "chain" if chained else "total",
            used,
            [left.rules[rule][1] for rule in used],
            [cell for cell in cells if forced[cell] == CLEAR],
            [cell for cell in cells if forced[cell] == MINED],
        )
        proving.take_hard_step(self._work, self._trail, np.array(cells, np.int32), forced[cells])

    def _forced_by_clues_alone(self, left: "_Remainder", targets: list[int]) -> list[int]:
        if left.total is None:
            return targets
        seen: set[int] = set()
        for target in targets:
            if target not in seen and (near := left.rules_from(target, everywhere=False)):
                rules = [left.rules[rule] for rule in near]
                seen.update(cell for cells, _ in rules for cell in cells)
                if found := self._forced_by(rules, targets, None, None):
                    return found
        return []

    def _forced_by(
        self, rules: list[Rule], targets: list[int], cell_count: int | None, total: int | None
    ) -> list[int]:
        puzzle, cells = renumbered(rules, cell_count, total)
        verdicts, complete = Inquiry(puzzle, self._engine, self._context).forced()
        if not complete:
            raise self._context.budget.exhausted()
        is_forced = dict(zip(cells, (verdicts != UNDECIDED).tolist(), strict=False))
        free_are_forced = len(verdicts) > len(cells) and verdicts[-1] != UNDECIDED
        return [cell for cell in targets if is_forced.get(cell, free_are_forced)]


class _Remainder:
    """What the steps so far leave of a puzzle."""

    def __init__(self, prover: Prover, puzzle: Puzzle) -> None:
        verdicts, rules = prover.verdicts, puzzle.rules
        self.cell_count = int((verdicts == UNDECIDED).sum())
        self.total = None if puzzle.total is None else puzzle.total - int((verdicts == MINED).sum())
        rule_of = np.repeat(np.arange(len(rules.needs)), np.diff(rules.starts))
        states = verdicts[rules.cells]
        needs = (rules.needs - np.bincount(rule_of[states == MINED], minlength=len(rules.needs))).tolist()
        self.rules: dict[int, Rule] = {}
        self._rules_of: dict[int, list[int]] = {}
        for rule, cell in np.column_stack([rule_of, rules.cells])[states == UNDECIDED].tolist():
            self.rules.setdefault(rule, ([], needs[rule]))[0].append(cell)
            self._rules_of.setdefault(cell, []).append(rule)

    def rules_from(self, cell: int, *, everywhere: bool) -> list[int]:
        """The rules linked to a cell, nearest first, and then the others too if `everywhere`."""
        order = list(self._rules_of.get(cell, ()))
        seen = set(order)
        for rule in order:
            for other in self.rules[rule][0]:
                fresh = [near for near in self._rules_of[other] if near not in seen]
                seen.update(fresh)
                order += fresh
        return order + [rule for rule in self.rules if everywhere and rule not in seen]
