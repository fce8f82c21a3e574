"""How long a request may work, and the means to stop it from another thread."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sapper.errors import OutOfTime


class NeedsThread(Exception):
    """Raised under an inline budget by work that would block an event loop. Ask again from a thread."""


class Budget:
    """A deadline that also ends on `stop`.

    Work announces its weight: `leave_loop` before more than about a millisecond of it, or any
    waiting; `go_heavy` before more than about a tenth of a second, or much memory.
    """

    def __init__(self, seconds: float, started: float | None = None, *, inline: bool = False) -> None:
        self.started = time.monotonic() if started is None else started
        self.seconds = seconds
        self.deadline = self.started + seconds
        self.inline = inline
        self.stopped = False
        self._lock = threading.Lock()
        self._interrupts: list[Callable[[], None]] = []

    def elapsed(self) -> float:
        return time.monotonic() - self.started

    def remaining(self) -> float:
        return 0.0 if self.stopped else max(0.0, self.deadline - time.monotonic())

    def remaining_in_all(self) -> float:
        """The time left to the whole request, where `remaining` may be that of one step."""
        return 0.0 if self.stopped else max(0.0, self.seconds - self.elapsed())

    def check(self) -> None:
        if not self.remaining():
            raise self.exhausted()

    def exhausted(self) -> OutOfTime:
        return OutOfTime(f"no answer within the time limit of {self.seconds:g} s")

    @contextmanager
    def portion(self, share: float) -> Iterator[None]:
        """Bring the deadline forward while the block runs, to a share of the time left."""
        deadline = self.deadline
        self.deadline -= (1 - share) * self.remaining()
        try:
            yield
        finally:
            self.deadline = deadline

    def leave_loop(self) -> None:
        if self.inline:
            raise NeedsThread

    def go_heavy(self) -> None:
        self.leave_loop()

    def stop(self) -> None:
        """End the work now. Safe from any thread."""
        with self._lock:
            self.stopped = True
            for interrupt in self._interrupts:
                interrupt()

    @contextmanager
    def interrupting(self, interrupt: Callable[[], None]) -> Iterator[None]:
        """Have `stop` call `interrupt` while the block runs."""
        with self._lock:
            self._interrupts.append(interrupt)
        try:
            yield
        finally:
            with self._lock:
                self._interrupts.remove(interrupt)
