"""Sets the interpreter up so that computing threads delay the event loop, and so `/health`, the least."""

import gc
import sys
import time
from threading import Thread

# The loop waits this long for the GIL after each read and write: thousands of times a second in an overload.
_SWITCH_SECONDS = 0.0001
_FULL_COLLECTION_SECONDS = 30
_NEVER = 1 << 30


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
