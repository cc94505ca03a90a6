"""The server's way to its store. A database that hangs must not take pair scoring with it."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from threading import BoundedSemaphore
from typing import Literal

from pydantic import BaseModel

from app.errors import UnavailableError
from app.scoring.engine import Engine
from app.settings import Settings
from app.store.database import Database
from app.store.store import Store

_PATIENCE_SECONDS = 0.5  # an orchestrator's probe usually gives up after one


class DatabaseHealth(BaseModel):
    kind: str
    status: Literal["ok", "unavailable"] = "ok"
    detail: str | None = None


class StoreAccess:
    def __init__(self, settings: Settings, engine: Engine) -> None:
        """Raises SetupError for a bad URL. Does not connect."""
        self.store = Store(Database(settings.database), engine, settings.max_article_chars)
        self._most_requests = settings.max_collection_requests
        self._places = BoundedSemaphore(self._most_requests)
        self._prober = ThreadPoolExecutor(1, "database-probe")
        self._probe: Future[DatabaseHealth] | None = None

    def run(self, work: Callable[[Store], object]) -> object:
        if not self._places.acquire(blocking=False):
            raise UnavailableError(
                "overloaded", f"too many collection requests in flight; the limit is {self._most_requests:,}"
            )
        try:
            return work(self.store)
        finally:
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
