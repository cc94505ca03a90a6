"""The line in which a process's writers wait, first come, first served, before they take a connection."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Condition

from samestory.collection.db.backends.engines import LOCK_SECONDS
from samestory.collection.db.backends.failures import BUSY
from samestory.errors import UnavailableError


@dataclass(eq=False)
class _Writer:
    key: str | None
    may_write: bool = False


class WriteQueue:
    def __init__(self, most_at_once: int) -> None:
        self._most_at_once = most_at_once
        self._line: list[_Writer] = []
        self._changed = Condition()

    @contextmanager
    def turn(self, key: str | None) -> Iterator[None]:
        """Writers with the same key go one at a time. Raises UnavailableError after too long a wait."""
        writer = _Writer(key)
        try:
            with self._changed:
                self._line.append(writer)
                self._admit()
                if not self._changed.wait_for(lambda: writer.may_write, LOCK_SECONDS):
                    raise UnavailableError(*BUSY)
            yield
        finally:
            with self._changed:
                self._line.remove(writer)
                self._admit()

    def _admit(self) -> None:
        taken = [writer.key for writer in self._line if writer.may_write]
        for writer in self._line:
            is_free = writer.key is None or writer.key not in taken
            if is_free and not writer.may_write and len(taken) < self._most_at_once:
                writer.may_write = True
                taken.append(writer.key)
                self._changed.notify_all()
