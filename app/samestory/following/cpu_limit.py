"""Stops a library's call that has no time limit of its own."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_SECONDS_BETWEEN_LOOKS = 0.2


class OutOfTime(BaseException):
    """No Exception, or the library's own handlers might swallow it."""


@contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    """Of this thread, so a busy machine makes no difference. Only the main thread has the signal for it."""
    if threading.current_thread() is not threading.main_thread() or not hasattr(signal, "setitimer"):
        yield
        return
    deadline = time.thread_time() + seconds

    def look(*_: object) -> None:
        if time.thread_time() > deadline:
            raise OutOfTime

    former = signal.signal(signal.SIGALRM, look)
    signal.setitimer(signal.ITIMER_REAL, _SECONDS_BETWEEN_LOOKS, _SECONDS_BETWEEN_LOOKS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, former)
