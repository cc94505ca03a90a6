"""The server's hold on one of its processes."""

import math
import select
import socket
import time
from collections.abc import Callable
from contextlib import suppress

from samestory import metrics
from samestory.api.workers.child import Child
from samestory.api.workers.jobs import Backend
from samestory.api.workers.line import Line, Outcome, Reply
from samestory.errors import UnavailableError


class WorkerGoneError(UnavailableError):
    """Nothing more can be asked of that process."""


class Process:
    def __init__(self, end: socket.socket) -> None:
        self._line = Line(end)
        self._cached_bytes = 0.0
        self.is_stopped = False
        self.last_used = time.monotonic()

    @property
    def is_usable(self) -> bool:
        """Between two calls it has nothing to say, unless it has died."""
        return not self.is_stopped and not self._is_readable(0)

    def call(self, message: Callable[[Child], object], server: Backend | None = None) -> Reply:
        """`server` does what the process asks for meanwhile."""
        return self._exchange(message, server)

    def fork(self) -> "Process":
        ends: list[int] = []
        self._exchange(Child.fork, None, lambda: ends.extend(socket.recv_fds(self._line.socket, 1, 1)[1]))
        return Process(socket.socket(fileno=ends[0]))

    def stop(self) -> None:
        """From any thread. A call that is under way fails once the process has really ended."""
        self.is_stopped = True
        with suppress(OSError):
            self._line.socket.shutdown(socket.SHUT_WR)

    def close(self, patience: float = 0) -> None:
        self.stop()
        self._is_readable(patience)
        self._line.close()
        metrics.count("cache", -self._cached_bytes)

    def _exchange(
        self, message: object, server: Backend | None, then: Callable[[], object] = lambda: None
    ) -> Reply:
        try:
            self._line.send(message)
            then()
            while not isinstance(reply := self._line.receive(), Reply):
                self._line.send(Outcome.of(lambda: reply(server)))
        except BaseException as error:
            self.stop()
            if not isinstance(error, EOFError | OSError):
                raise
            raise WorkerGoneError(
                "worker_failed", "the process that worked on the request ended, perhaps for lack of memory"
            ) from None
        metrics.add_counts(reply.counts)
        self._cached_bytes += sum(amount for name, amount, _ in reply.counts if name == "cache")
        self.last_used = time.monotonic()
        return reply

    def _is_readable(self, seconds: float) -> bool:
        watch = select.poll()
        watch.register(self._line.socket, select.POLLIN)
        return bool(watch.poll(math.ceil(seconds * 1000)))
