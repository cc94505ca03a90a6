"""Locks between a server's workers. The kernel frees those of one that dies."""

import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from samestory.collection import BUSY, LOCK_SECONDS
from samestory.errors import UnavailableError


@contextmanager
def turn(file: int, key: str) -> Iterator[None]:
    """Each key is one byte of a file that all of them have open."""
    import fcntl

    place, started = zlib.crc32(key.encode()), time.monotonic()
    fcntl.lockf(file, fcntl.LOCK_EX, 1, place)
    try:
        if time.monotonic() - started > LOCK_SECONDS:
            raise UnavailableError(*BUSY)
        yield
    finally:
        fcntl.lockf(file, fcntl.LOCK_UN, 1, place)
