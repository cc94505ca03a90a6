"""Keeps a process as small as what it holds, at little cost."""

import ctypes
import gc
import sys

_ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000


def return_freed_memory() -> None:
    """glibc keeps what a thread has freed, even where no other thread can use it."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def collect_seldom() -> None:
    """Only in a process of our own. Caches hold millions of objects, and next to none is in a cycle."""
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
