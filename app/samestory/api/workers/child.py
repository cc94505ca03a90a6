"""The life of one of the server's processes. A nursery only loads models and forks; a worker does jobs."""

import gc
import logging
import os
import select
import signal
import socket
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from threading import Lock, Thread
from typing import Any, NoReturn

from threadpoolctl import threadpool_limits

from samestory import metrics
from samestory.api.workers.jobs import Backend, Job, Role
from samestory.api.workers.line import Line, Outcome, Reply
from samestory.api.workers.models import Stock, WorkerEngine
from samestory.api.workers.turns import turn
from samestory.collection import Database, DatabaseNotes, Store
from samestory.logs import request_id
from samestory.memory import collect_seldom, return_freed_memory
from samestory.work import Work

logger = logging.getLogger("samestory")
_LAST_SECONDS = 2
_LARGE_JOB_SECONDS = 2


class Child:
    """Each message is a function of this object."""

    stock: Stock
    turns: int  # a file

    def __init__(self, end: socket.socket) -> None:
        self._line = Line(end)
        self._asking = Lock()
        self._work = Work()
        self._backend: Backend | None = None

    def live(self) -> NoReturn:
        try:
            for number in (signal.SIGINT, signal.SIGTERM):  # sent to the whole group, while it drains
                signal.signal(number, signal.SIG_IGN)
            signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # which leaves no zombies
            Thread(target=self._end_with_the_line, name="line", daemon=True).start()
            metrics.take_counts()
            with suppress(EOFError, OSError), self._work.running():
                while True:
                    self._answer(self._line.receive())
        except BaseException:
            logger.exception("a worker failed")
        finally:
            os._exit(0)

    def fork(self) -> None:
        """Sends the line to the new process."""
        ours = start(self.stock, self.turns, self._line.socket)
        with ours:
            socket.send_fds(self._line.socket, [b"."], [ours.fileno()])

    def load(self, *names: str) -> None:
        for name in names:
            self.stock.add(name)
        threadpool_limits(1)  # here, because it takes longer than a fork
        return_freed_memory()

    def take_role(self, role: Role) -> None:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        os.nice(role.niceness)
        collect_seldom()
        settings, engine = self.stock.settings, WorkerEngine(self.stock, role, self._ask)
        database = Database(settings.database, partial(turn, self.turns))
        self._backend = Backend(engine, Store(database, engine, settings.max_article_chars))

    def run(self, job: Job[object], request: str | None, notes: DatabaseNotes) -> object:
        assert self._backend
        request_id.set(request)
        self._backend.store.database.notes = notes
        started = time.monotonic()
        try:
            return job(self._backend)
        finally:
            if time.monotonic() - started > _LARGE_JOB_SECONDS:
                return_freed_memory()

    def _answer(self, message: Callable[["Child"], object]) -> None:
        try:
            outcome = Outcome.of(partial(message, self))
        except Exception as error:
            logger.exception("unexpected error in a worker")
            outcome = Outcome(error=RuntimeError(type(error).__name__))
        notes = self._backend.store.database.notes if self._backend else None
        self._line.send(Reply(outcome, metrics.take_counts(), notes))

    def _ask(self, job: Job[Any]) -> Any:
        with self._asking:
            self._line.send(job)
            return self._line.receive().result()

    def _end_with_the_line(self) -> None:
        """The server hangs up on a job that nobody waits for, and the kernel does if the server is killed."""
        watch = select.poll()
        watch.register(self._line.socket, select.POLLRDHUP)
        watch.poll()
        signal.alarm(_LAST_SECONDS)
        self._work.interrupt()  # PostgreSQL would carry on with the statement
        os._exit(0)


def start(stock: Stock, turns: int, own_line: socket.socket | None = None) -> socket.socket:
    """Forks, and returns the line. This process must have no connection and no busy thread."""
    ours, theirs = socket.socketpair()
    gc.freeze()  # or a collection in the child would write to every page that it shares
    if not os.fork():
        for end in filter(None, (ours, own_line)):
            os.close(end.detach())
        child = Child(theirs)
        child.stock, child.turns = stock, turns
        child.live()
    theirs.close()
    return ours


if __name__ == "__main__":
    Child(socket.socket(fileno=int(sys.argv[1]))).live()
