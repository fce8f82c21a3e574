"""The program that a pool's processes run. Its stdin is a socket to the pool."""

import gc
import logging
import os
import pickle
import socket
import threading
from collections import deque
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from logging.handlers import QueueHandler
from queue import SimpleQueue
from typing import Any, Final, NoReturn

from sapper.jobs.batch_messages import LENGTH, STOP, Report, framed
from sapper.jobs.effort import Effort
from sapper.schemas.lines import Line
from sapper.schemas.sizes import MIB
from sapper.solver.budget import Budget
from sapper.solver.context import Cache

_LONGEST_TURN: Final = 0.1  # seconds, after which finished results leave and unstarted lines go back
_MOST_RESULT_BYTES: Final = MIB  # in a turn, besides its last result


class _Turn:
    """Some lines of one batch. One thread answers them, while others may end the turn early."""

    def __init__(self, lines: list[Line]) -> None:
        self.size = len(lines)
        self._unstarted = deque(lines)
        self._results: list[bytes] = []
        self._efforts: list[Effort] = []
        self._lock = threading.Lock()
        self._budget = Budget(0)
        self._stopped = False

    def answer(self, cache: Cache) -> None:
        from sapper.jobs.answering import answer_line  # as in `_warm_up`

        room = _MOST_RESULT_BYTES
        while room > 0 and (line := self._next_line()):
            efforts: list[Effort] = []
            result = answer_line(line, cache, self._new_budget, efforts.append)
            room -= len(result)
            with self._lock:
                self._results.append(result)
                self._efforts += efforts

    def report(self) -> Report:
        """Give up all but the line in hand."""
        with self._lock:
            report = Report(self._results, len(self._unstarted), self._efforts)
            self._results, self._unstarted, self._efforts = [], deque(), []
        return report

    def stop(self) -> None:
        self._stopped = True
        self._budget.stop()

    def _next_line(self) -> Line | None:
        with self._lock:
            return self._unstarted.popleft() if self._unstarted and not self._stopped else None

    def _new_budget(self, seconds: float) -> Budget:
        self._budget = Budget(seconds)
        if self._stopped:
            self._budget.stop()
        return self._budget


class _Parent:
    """When it closes the socket, or dies, this process ends at once."""

    def __init__(self) -> None:
        self._socket = socket.socket(fileno=0)
        self._incoming = self._socket.makefile("rb")
        self._sending = threading.Lock()

    def receive(self) -> Any:
        (size,) = LENGTH.unpack(self._read(LENGTH.size))
        return pickle.loads(self._read(size))

    def send(self, message: Report | logging.LogRecord) -> None:
        with self._sending, suppress(OSError):
            self._socket.sendall(framed(message))

    def listen(self, turns: SimpleQueue[_Turn]) -> NoReturn:
        turn = _Turn([])
        while True:
            if (message := self.receive()) == STOP:
                turn.stop()
            else:
                turns.put(turn := _Turn(message))

    def _read(self, size: int) -> bytes:
        with suppress(OSError):
            if len(data := self._incoming.read(size)) == size:
                return data
        os._exit(0)


class _Forwarding(QueueHandler):
    """The parent writes this process's log, in whatever form it writes its own."""

    def __init__(self, parent: _Parent) -> None:
        super().__init__(SimpleQueue())
        self._parent = parent

    def enqueue(self, record: logging.LogRecord) -> None:
        self._parent.send(record)


def _warm_up(cache_url: str | None) -> Cache:
    from sapper.operations.warmup import warm_up  # slow, so only once the parent is being watched
    from sapper.store.cache import open_cache

    warm_up()
    gc.freeze()
    return open_cache(cache_url)


def main() -> NoReturn:
    parent = _Parent()
    start = parent.receive()
    turns: SimpleQueue[_Turn] = SimpleQueue()
    threading.Thread(target=parent.listen, args=(turns,), daemon=True).start()
    logging.getLogger().addHandler(_Forwarding(parent))
    logging.getLogger("sapper").setLevel(logging.INFO)
    cache = _warm_up(start.cache_url)
    parent.send(Report([], 0, []))
    solver = ThreadPoolExecutor(1)
    while True:
        turn = turns.get()
        answering = solver.submit(turn.answer, cache)
        wait([answering], _LONGEST_TURN)
        parent.send(report := turn.report())
        answering.result()
        if len(report.results) + report.unstarted < turn.size:
            parent.send(turn.report())


if __name__ == "__main__":
    main()
