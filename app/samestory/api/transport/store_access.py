"""The server's way to its store. A database that hangs must not take pair scoring with it."""

import asyncio
from concurrent.futures import Future, ThreadPoolExecutor
from threading import BoundedSemaphore
from typing import Literal

from pydantic import BaseModel

from samestory.collection import Store
from samestory.errors import UnavailableError

_PATIENCE_SECONDS = 0.5  # an orchestrator's probe usually gives up after one


class DatabaseHealth(BaseModel):
    kind: str
    status: Literal["ok", "unavailable"] = "ok"
    detail: str | None = None


class StoreAccess:
    def __init__(self, store: Store, most_requests: int) -> None:
        self.store = store
        self._most_requests = most_requests
        self._places = BoundedSemaphore(self._most_requests)
        self._prober = ThreadPoolExecutor(1, "database-probe")
        self._probe: Future[DatabaseHealth] | None = None

    def enter(self) -> None:
        if not self._places.acquire(blocking=False):
            raise UnavailableError(
                "overloaded", f"too many collection requests in flight; the limit is {self._most_requests:,}"
            )

    def leave(self) -> None:
        self._places.release()

    async def health(self) -> DatabaseHealth:
        """Callers share one probe, so that probes of a silent database do not pile up."""
        if self._probe is None or self._probe.done():
            self._probe = self._prober.submit(self._check)
        done, _ = await asyncio.wait([asyncio.wrap_future(self._probe)], timeout=_PATIENCE_SECONDS)
        return done.pop().result() if done else self._unavailable("the database has not answered yet")

    def _check(self) -> DatabaseHealth:
        try:
            self.store.database.check()
        except UnavailableError as error:
            return self._unavailable(error.detail)
        return DatabaseHealth(kind=self.store.database.kind)

    def _unavailable(self, detail: str) -> DatabaseHealth:
        return DatabaseHealth(kind=self.store.database.kind, status="unavailable", detail=detail)
