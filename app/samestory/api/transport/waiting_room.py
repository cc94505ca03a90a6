"""Where requests wait for a change. Another process may make it, so the room has to look for it."""

import asyncio
import signal
import threading
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from samestory.collection import Store
from samestory.errors import UnavailableError

_LOOK_SECONDS = 0.2
_LOOKING_THREADS = 2
_LEAVING_AT_ONCE = 4


@dataclass(frozen=True)
class Wait:
    """`mark` is cheap, and has another value after each change. Waits with one `key` share its calls."""

    key: Hashable
    mark: Callable[[Store], object]
    seconds: float
    part: Callable[[Any], object] = lambda mark: mark  # of the mark, which is all that this one waits for


class WaitingRoom:
    def __init__(self, store: Store, places: int) -> None:
        self._store = store
        self.waiters = 0
        self.door = asyncio.Semaphore(_LEAVING_AT_ONCE)  # or one change would wake enough to fill a lane
        self._places = places
        self._looks: dict[Hashable, asyncio.Task[object]] = {}
        self._threads = ThreadPoolExecutor(_LOOKING_THREADS, "waiting-room")

    @contextmanager
    def open(self) -> Iterator[None]:
        """Closes on a stop signal, because uvicorn tells the application only after the last request."""
        self._closed: asyncio.Future[object] = asyncio.get_running_loop().create_future()
        with ExitStack() as stack:
            stack.callback(self._threads.shutdown, wait=False)
            if threading.current_thread() is threading.main_thread():
                for number in (signal.SIGINT, signal.SIGTERM):
                    if callable(handler := signal.getsignal(number)):
                        signal.signal(number, partial(self._close_then, handler))
                        stack.callback(signal.signal, number, handler)
            yield

    async def until_changed(self, wait: Wait, seen: object) -> bool:
        """False if the server is stopping."""
        if self.waiters >= self._places:
            raise UnavailableError(
                "overloaded", f"too many requests are waiting for a change; the limit is {self._places:,}"
            )
        self.waiters += 1
        try:
            while not self._closed.done():
                if wait.key not in self._looks:
                    self._looks[wait.key] = asyncio.create_task(self._look_soon(wait))
                look = self._looks[wait.key]
                await asyncio.wait((look, self._closed), return_when=asyncio.FIRST_COMPLETED)
                if look.done() and (look.result() is None or wait.part(look.result()) != wait.part(seen)):
                    return True
            return False
        finally:
            self.waiters -= 1

    async def _look_soon(self, wait: Wait) -> object:
        try:
            await asyncio.sleep(_LOOK_SECONDS)
            return await asyncio.wrap_future(self._threads.submit(wait.mark, self._store))
        except Exception:
            return None  # counts as a change, so that each request's own work meets the fault and reports it
        finally:
            del self._looks[wait.key]

    def _close_then(self, handler: Callable[..., object], *signalled: object) -> None:
        self._closed.get_loop().call_soon_threadsafe(self._closed.cancel)
        handler(*signalled)
