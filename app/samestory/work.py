"""Work that nobody waits for any more stops. Outside a `Work`, nothing here has any effect."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from threading import Event, Lock, Thread

from samestory.errors import UnavailableError

_INTERRUPT_SECONDS = 0.3


class Work:
    def __init__(self) -> None:
        self.abandoned = Event()
        self._stop: Callable[[], object] | None = None
        self._stopping = Lock()

    @contextmanager
    def running(self) -> Iterator[None]:
        token = _current.set(self)
        try:
            checkpoint()
            yield
        finally:
            _current.reset(token)

    def abandon(self) -> None:
        """Never blocks."""
        self.abandoned.set()
        if self._stop:
            Thread(target=self._keep_interrupting, name="interrupt", daemon=True).start()

    def interrupt(self) -> None:
        with self._stopping, suppress(Exception):
            if self._stop:
                self._stop()

    def _keep_interrupting(self) -> None:
        """After a pause, in which most work ends by itself. Between two statements it has no effect."""
        while self._stop:
            time.sleep(_INTERRUPT_SECONDS)
            self.interrupt()


_current: ContextVar[Work | None] = ContextVar("work", default=None)


def current_work() -> Work:
    return _current.get() or Work()


def checkpoint() -> None:
    """For work in a thread, which cannot be ended from outside as a process can."""
    if (work := _current.get()) and work.abandoned.is_set():
        raise UnavailableError("abandoned", "nobody is waiting for this request any more")


@contextmanager
def stopped_by(stop: Callable[[], object]) -> Iterator[None]:
    """If the work is abandoned meanwhile, another thread calls `stop`."""
    work = current_work()
    work._stop = stop
    try:
        checkpoint()
        yield
    finally:
        with work._stopping:  # or it could strike whoever has the connection next
            work._stop = None
