"""How requests share the interpreter: one computes at a time, in turns, and abandoned ones stop.

Threads that all want the GIL slow each other down, and starve the event loop and the encoder's streams.
Outside a request, `checkpoint` and `waiting` do nothing.
"""

import ctypes
import sys
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Lock
from typing import TypeVar

from app.errors import UnavailableError

_TURN_SECONDS = 0.02
_MOST_THREADS = 3  # more would only queue for the GIL
_Step = TypeVar("_Step")
_Result = TypeVar("_Result")


class FairLock:
    """First come, first served. A plain lock lets the thread that released it take it straight back."""

    def __init__(self) -> None:
        self._guard = Lock()
        self._line: deque[Lock] = deque()  # the holder first

    def acquire(self) -> None:
        gate = Lock()
        with self._guard:
            if self._line:
                gate.acquire()
            self._line.append(gate)
        gate.acquire()

    def release(self) -> None:
        with self._guard:
            self._line.popleft()
            if self._line:
                self._line[0].release()


class Work:
    """One request's computing, which may go on only while it holds all of `locks`."""

    def __init__(self, locks: Sequence[FairLock] = ()) -> None:
        self.abandoned = False
        self._locks = locks
        self._turn_ends = 0.0

    @contextmanager
    def running(self) -> Iterator[None]:
        token = _current.set(self)
        self._take_turn()
        try:
            checkpoint()
            yield
        finally:
            self._end_turn()
            _current.reset(token)

    def _take_turn(self) -> None:
        for lock in self._locks:
            lock.acquire()
        self._turn_ends = time.monotonic() + _TURN_SECONDS

    def _end_turn(self) -> None:
        for lock in reversed(self._locks):
            lock.release()


_current: ContextVar[Work | None] = ContextVar("work", default=None)


def checkpoint() -> None:
    """Call between steps. Lets others run, and raises once the client has gone or the deadline has passed."""
    work = _current.get()
    if work is None:
        return
    if time.monotonic() > work._turn_ends:
        work._end_turn()
        work._take_turn()
    if work.abandoned:
        raise UnavailableError("abandoned", "nobody is waiting for this request any more")


def side_by_side(
    function: Callable[[_Step], _Result], steps: Sequence[_Step], threads: int
) -> Generator[_Result]:
    """`map`, for array code that mostly runs outside the GIL. A request keeps to its own thread and turn."""
    if threads == 1 or len(steps) < 2 or _current.get():
        yield from map(function, steps)
        return
    pool = ThreadPoolExecutor(min(threads, _MOST_THREADS))
    try:
        yield from pool.map(function, steps)
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def waiting() -> Iterator[None]:
    """Lets others compute while this thread is blocked."""
    work = _current.get() or Work()
    work._end_turn()
    try:
        yield
    finally:
        work._take_turn()


def return_freed_memory() -> None:
    """glibc keeps what a thread has freed, even where no other thread can use it."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
