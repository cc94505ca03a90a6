"""Builds the application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI

from app.api.routes import (
    articles,
    changes,
    collections,
    corrections,
    dedup,
    files,
    operating,
    page,
    reference,
    similarity,
    stories,
)
from app.api.transport.admission import Admission
from app.api.transport.draining import Draining
from app.api.transport.observing import Observed
from app.api.transport.problems import Problem, handle_errors, problems
from app.api.transport.service import Service
from app.api.transport.store_access import StoreAccess
from app.api.transport.turnstile import Turnstile
from app.api.transport.unknown_parameters import UnknownParameters, document_warning
from app.api.transport.waiting_room import WaitingRoom
from app.scoring.engine import Engine
from app.settings import Settings
from app.store.upkeep import kept_up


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
                if "422" in operation["responses"]:
                    operation["responses"]["422"] = problems(422)[422]
        document_warning(document)
        return document


def create_app(settings: Settings, engine: Engine) -> FastAPI:
    """The engine stays its maker's to close. Raises SetupError."""
    service = Service(
        settings,
        engine,
        Admission(settings),
        StoreAccess(settings, engine),
        WaitingRoom(settings.max_waiting_requests),
    )

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with kept_up(service.collections.store), service.waiting_room.open():
            yield
            service.admission.close()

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
    app.add_middleware(UnknownParameters)
    app.add_middleware(Observed)
    app.add_middleware(Draining)
    app.add_middleware(Turnstile)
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
        page.router,
        reference.router,
    ):
        app.include_router(router)
    return app
