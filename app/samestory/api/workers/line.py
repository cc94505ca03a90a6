"""The messages between the server and one of its own processes."""

import pickle
import socket
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import cloudpickle

from samestory.collection import DatabaseNotes
from samestory.errors import SamestoryError
from samestory.metrics import Count

_BUFFER_BYTES = 64 * 1024  # so that a pair of articles is one system call


@dataclass(frozen=True)
class Outcome:
    value: Any = None
    error: Exception | None = None

    @classmethod
    def of(cls, step: Callable[[], object]) -> "Outcome":
        try:
            return cls(step())
        except SamestoryError as error:
            return cls(error=error)

    def result(self) -> Any:
        if self.error:
            raise self.error
        return self.value


@dataclass(frozen=True)
class Reply:
    """Ends a job. Until then, a worker may send jobs of its own for the server to answer."""

    outcome: Outcome
    counts: list[Count]
    notes: DatabaseNotes | None


class Line:
    """Raises EOFError or OSError once the other end has gone."""

    def __init__(self, end: socket.socket) -> None:
        self.socket = end
        self._in, self._out = end.makefile("rb", _BUFFER_BYTES), end.makefile("wb", _BUFFER_BYTES)

    def send(self, message: object) -> None:
        cloudpickle.dump(message, self._out)  # which writes a large body without copying it
        self._out.flush()

    def receive(self) -> Any:
        try:
            return pickle.load(self._in)
        except pickle.UnpicklingError:  # cut off
            raise EOFError from None

    def close(self) -> None:
        for each in (self._in, self._out, self.socket):
            with suppress(OSError):
                each.close()
