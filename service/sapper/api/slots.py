"""Only a few heavy solves run at once, which bounds memory and leaves the CPU to light ones."""

import threading

from sapper.api.metrics import HEAVY_RUNNING, HEAVY_WAITING
from sapper.errors import Overloaded
from sapper.solver.budget import Budget


class HeavySlots:
    """A line in order of arrival: the first `slots` in it run, and up to `queue` more wait."""

    def __init__(self, slots: int, queue: int) -> None:
        self._slots = slots
        self._capacity = slots + queue
        self._line: list[Budget] = []
        self._changed = threading.Condition()

    def take(self, budget: Budget) -> None:
        """Return once `budget` holds a slot, which it may already do."""
        with budget.interrupting(self._wake), self._changed:
            if budget not in self._line:
                if len(self._line) >= self._capacity:
                    raise Overloaded("too many hard positions are being solved or waiting")
                self._line.append(budget)
                self._report()
            while self._line.index(budget) >= self._slots:
                if not budget.remaining_in_all():
                    self.release(budget)
                    raise Overloaded("other hard positions took up the whole time limit")
                self._changed.wait(budget.remaining_in_all())

    def release(self, budget: Budget) -> None:
        with self._changed:
            if budget in self._line:
                self._line.remove(budget)
                self._report()
                self._changed.notify_all()

    def _report(self) -> None:
        HEAVY_RUNNING.set(min(len(self._line), self._slots))
        HEAVY_WAITING.set(max(len(self._line) - self._slots, 0))

    def _wake(self) -> None:
        with self._changed:
            self._changed.notify_all()


class SlotBudget(Budget):
    """A budget whose heavy work first waits for a slot. Its owner releases the slot."""

    def __init__(self, seconds: float, started: float, slots: HeavySlots) -> None:
        super().__init__(seconds, started)
        self._slots = slots

    def go_heavy(self) -> None:
        step, whole = self.remaining(), self.remaining_in_all()
        self._slots.take(self)
        if whole:  # the wait is charged to every step alike, not only to this one
            self.deadline += (whole - self.remaining_in_all()) * max(0, 1 - step / whole)
