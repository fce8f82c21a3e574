"""Keeps the many small steps of one question inside its budget."""

import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from sapper.solver.context import Context

Item = TypeVar("Item")

LIGHT_SECONDS = 0.15  # of this thread's processor time, so that a busy machine makes no board heavy


class Pace:
    def __init__(self, context: Context) -> None:
        context.budget.leave_loop()
        context.engines.add("cpsat")
        self.budget = context.budget
        self.heavy = False
        self._light_until = time.thread_time() + LIGHT_SECONDS

    def go_heavy(self) -> None:
        self.budget.go_heavy()
        self.heavy = True

    def check(self) -> None:
        self.budget.check()
        if not self.heavy and time.thread_time() > self._light_until:
            self.go_heavy()

    def each(self, items: Iterable[Item], stride: int = 256) -> Iterator[Item]:
        """The items, with a check before each `stride` of them."""
        for done, item in enumerate(items):
            if not done % stride:
                self.check()
            yield item
