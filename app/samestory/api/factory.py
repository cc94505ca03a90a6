"""Builds the application."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing
from importlib.metadata import version
from typing import Any

from fastapi import Depends, FastAPI

from samestory.api.routes import (
    articles,
    changes,
    collections,
    corrections,
    dedup,
    feeds,
    files,
    operating,
    page,
    similarity,
    stories,
    watches,
)
from samestory.api.transport.admission import Admission
from samestory.api.transport.draining import Draining
from samestory.api.transport.observing import Observed
from samestory.api.transport.parameters import refuse_unknown_parameters
from samestory.api.transport.problems import Problem, handle_errors, problems
from samestory.api.transport.service import Service
from samestory.api.transport.shedding import Shedding
from samestory.api.transport.sites import OwnSiteOnly
from samestory.api.transport.store_access import StoreAccess
from samestory.api.transport.waiting_room import WaitingRoom
from samestory.api.workers.pool import Workers
from samestory.collection import Store, kept_up
from samestory.settings import Settings


class _App(FastAPI):
    def openapi(self) -> dict[str, Any]:
        """Without what FastAPI assumes and this server lacks: its own validation errors, and maybe a key."""
        if self.openapi_schema:
            return self.openapi_schema
        document = super().openapi()
        schemas = document["components"]["schemas"]
        schemas["Problem"] = Problem.model_json_schema()
        for name in ("HTTPValidationError", "ValidationError"):
            schemas.pop(name, None)
        for path in document["paths"].values():
            for operation in path.values():
                if "security" in operation and not self.state.service.settings.api_key:
                    del operation["security"]
                operation["responses"] |= {str(status): each for status, each in problems(403, 422).items()}
        return document


def create_app(settings: Settings, workers: Workers) -> FastAPI:
    """It closes the workers when it stops."""
    store = workers.backend.store
    service = Service(
        settings,
        workers.backend.engine,
        workers,
        Admission(settings),
        StoreAccess(store, settings.max_collection_requests),
        WaitingRoom(store, settings.max_waiting_requests),
    )

    def in_a_worker(chore: Callable[[Store], set[int]]) -> set[int]:
        return workers.run("upkeep", lambda backend: chore(backend.store))

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        # The database last: SQLite folds its log into the file when the last connection closes.
        with (
            closing(store.database),
            closing(workers),
            kept_up(store, in_a_worker),
            service.waiting_room.open(),
        ):
            yield

    app = _App(
        title="samestory",
        summary="Do two articles report the same event, or share a topic? Which stories are in a feed?",
        version=version("samestory"),
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
    )
    app.state.service = service
    app.add_middleware(OwnSiteOnly, settings=settings)
    app.add_middleware(Shedding, service=service, routes=[*similarity.router.routes, *dedup.router.routes])
    app.add_middleware(Observed)
    app.add_middleware(Draining)
    handle_errors(app)
    for router in (
        operating.router,  # first, because routes are tried in turn and probes must be cheap
        similarity.router,
        dedup.router,
        files.router,
        collections.router,
        articles.router,
        stories.router,
        corrections.router,
        changes.router,
        watches.router,
        feeds.router,
    ):
        app.include_router(router, dependencies=[Depends(refuse_unknown_parameters)])
    app.include_router(page.router)
    return app
