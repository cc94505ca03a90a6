"""Lets long work notice that nobody waits for it any more."""

from contextvars import ContextVar
from threading import Event

from app.errors import UnavailableError

abandoned: ContextVar[Event | None] = ContextVar("abandoned", default=None)


def checkpoint() -> None:
    """Call between steps. Raises once the client has gone or the deadline has passed."""
    event = abandoned.get()
    if event is not None and event.is_set():
        raise UnavailableError("abandoned", "nobody is waiting for this request any more")
