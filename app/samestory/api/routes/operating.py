"""The routes that operators and orchestrators call."""

import asyncio
from importlib.metadata import version
from typing import Any, Literal

from fastapi import APIRouter, Depends, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel, Field

from samestory.analysis.article import READ_CHARS
from samestory.api.transport.json_codec import MAX_DEPTH
from samestory.api.transport.problems import problems
from samestory.api.transport.service import require_key, service_of
from samestory.api.transport.store_access import DatabaseHealth
from samestory.errors import UnavailableError
from samestory.scoring.bundles.bundle import Bundle, TaskModel
from samestory.scoring.engine import Engine

router = APIRouter(tags=["operating"])


class Health(BaseModel):
    status: Literal["ok"] = "ok"


class Readiness(BaseModel):
    status: Literal["ready"] = "ready"
    models: list[str]
    database: DatabaseHealth


class Info(BaseModel):
    version: str
    encoder: str
    device: str
    models: list[dict[str, Any]]
    available_models: list[str] = Field(description="Every model's name, with those that load on first use.")
    limits: dict[str, int | float]


@router.get("/health", responses=problems(503))
async def health(request: Request) -> Health:
    """The process lives, and has no fault that only a restart mends."""
    if not service_of(request).engine.is_alive():
        raise UnavailableError("encoder_failed", "the encoder's device fails every batch; restart the server")
    if not service_of(request).workers.can_start:
        raise UnavailableError("worker_failed", "no worker can be started; restart the server")
    return Health()


@router.get("/ready", responses=problems(503))
async def ready(request: Request) -> Readiness:
    """Pairs can be scored. The database is reported, but its failure does not make this a 503."""
    service = service_of(request)
    engine = service.engine
    if not await asyncio.to_thread(engine.encoders_work):
        raise UnavailableError("not_ready", "the encoder is failing; see the server's log")
    return Readiness(models=list(engine.scorers), database=await service.collections.health())


@router.get("/info", dependencies=[Depends(require_key)], responses=problems(401))
async def info(request: Request) -> Info:
    """The loaded bundles, the default one's encoder and device, and the limits."""
    service = service_of(request)
    engine = service.engine
    default = _describe_bundle(engine.scorer().bundle, engine)
    limits = {
        name: value
        for name, value in service.settings
        if name.startswith("max_") or name.endswith("_seconds")
    }
    return Info(
        version=version("samestory"),
        encoder=default["encoder"],
        device=default["device"],
        models=[_describe_bundle(scorer.bundle, engine) for scorer in engine.scorers.values()],
        available_models=engine.names,
        limits={**limits, "max_json_depth": MAX_DEPTH, "read_chars": READ_CHARS},
    )


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
def prometheus_metrics() -> Response:
    """Prometheus metrics, added up over all workers."""
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)


def _describe_bundle(bundle: Bundle, engine: Engine) -> dict[str, Any]:
    return {
        "name": bundle.name,
        "version": bundle.version,
        "encoder": bundle.encoder.name,
        "device": engine.device(bundle.name),
        "tasks": {task: _describe_task(model) for task, model in bundle.tasks.items()},
    }


def _describe_task(model: TaskModel) -> dict[str, Any]:
    settings = model.settings
    methods = {"hybrid": settings.hybrid, "paper": settings.paper}
    if settings.fast:
        methods["fast"] = settings.hybrid
    return {
        "methods": {name: each.model_dump(exclude={"classifier"}) for name, each in methods.items()},
        "base_rate": settings.base_rate,
        "topics": settings.topics,
    }
