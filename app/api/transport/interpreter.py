"""Sets the interpreter up so that computing threads delay the event loop, and so `/health`, the least."""

import asyncio
import gc
import sys
import time
from contextlib import suppress
from threading import Event, Thread

from app.work import FairLock

# The loop waits this long for the GIL after each read and write: thousands of times a second in an overload.
_SWITCH_SECONDS = 0.0001
_FULL_COLLECTION_SECONDS = 30
_NEVER = 1 << 30
_CROWDED_SECONDS = 1  # after a refusal
_SECONDS_BETWEEN_PASSES, _LONGEST_PASS = 0.005, 0.05


class Interpreter(FairLock):
    """The right to compute. In an overload, whoever gets it first lets the event loop catch up alone.

    Beside a computing thread, the loop has to win the GIL back for each of hundreds of sockets.
    """

    def __init__(self) -> None:
        super().__init__()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._crowded_until = self._next_pass = 0.0

    def note_refusal(self) -> None:
        """Call on the loop."""
        self._loop = asyncio.get_running_loop()
        self._crowded_until = time.monotonic() + _CROWDED_SECONDS

    def acquire(self) -> None:
        super().acquire()
        if self._loop and self._next_pass < time.monotonic() < self._crowded_until:
            passed = Event()
            with suppress(RuntimeError):  # the loop has closed
                self._loop.call_soon_threadsafe(passed.set)
                passed.wait(_LONGEST_PASS)
            self._next_pass = time.monotonic() + _SECONDS_BETWEEN_PASSES


def keep_the_loop_free() -> None:
    """Call once, when all is loaded.

    A full garbage collection walks every object with the GIL held. Large requests make so many objects that
    it would run again and again, so it runs by the clock, and leaves out what the libraries hold.
    """
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.freeze()
    gc.set_threshold(*gc.get_threshold()[:2], _NEVER)
    Thread(target=_collect_by_the_clock, name="collector", daemon=True).start()


def _collect_by_the_clock() -> None:
    while True:
        time.sleep(_FULL_COLLECTION_SECONDS)
        gc.collect()
