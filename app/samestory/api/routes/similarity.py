"""The routes that score pairs."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from fastapi import APIRouter, Depends, Request, Response

from samestory.api.schemas import similarity as schemas
from samestory.api.schemas.common import documented_body
from samestory.api.transport.exchange import BODY_STATUSES, check_count, respond_to_body
from samestory.api.transport.problems import problems
from samestory.api.transport.service import require_key, service_of
from samestory.api.workers.jobs import Backend
from samestory.errors import InputError
from samestory.records.article import record_id
from samestory.scoring.reading import ReadingPair
from samestory.scoring.scorer import Scorer
from samestory.scoring.verdicts import Question, analyse_pair, analyse_pairs, verdicts
from samestory.tasks import Task

router = APIRouter(
    prefix="/similarity",
    tags=["similarity"],
    dependencies=[Depends(require_key)],
    responses=problems(*BODY_STATUSES, 404),
)
_PAIRS_AT_ONCE = 128  # bounds the analyses that one request keeps alive
_PAPER_COST = 4  # `paper` has the transformer read several times as much


@router.post(
    "/granular", response_model=schemas.GranularReply, openapi_extra=documented_body(schemas.GranularRequest)
)
async def same_event(request: Request) -> Response:
    """Do the two articles report the same event?"""
    return await _score_pair(request, "granular", schemas.GranularRequest)


@router.post(
    "/abstract", response_model=schemas.AbstractReply, openapi_extra=documented_body(schemas.AbstractRequest)
)
async def same_topic(request: Request) -> Response:
    """Are the two articles on the same topic?"""
    return await _score_pair(request, "abstract", schemas.AbstractRequest)


@router.post(
    "/granular/batch",
    response_model=schemas.GranularBatchReply,
    openapi_extra=documented_body(schemas.GranularBatchRequest),
)
async def same_event_batch(request: Request) -> Response:
    """Results come in input order, and a faulty pair fails alone."""
    return await _score_batch(request, "granular", schemas.GranularBatchRequest)


@router.post(
    "/abstract/batch",
    response_model=schemas.AbstractBatchReply,
    openapi_extra=documented_body(schemas.AbstractBatchRequest),
)
async def same_topic_batch(request: Request) -> Response:
    """Results come in input order, and a faulty pair fails alone."""
    return await _score_batch(request, "abstract", schemas.AbstractBatchRequest)


async def _score_pair(request: Request, task: Task, schema: type[schemas.GranularRequest]) -> Response:
    # Not a closure, whose code would be sent to the worker with every request.
    work = partial(_pair_reply, task, service_of(request).settings.max_article_chars)
    return await respond_to_body(request, schema, work, articles=2)


def _pair_reply(
    task: Task, max_chars: int, backend: Backend, body: schemas.GranularRequest
) -> dict[str, Any]:
    scorer, question = _question(backend, task, body)
    return verdicts(scorer, analyse_pairs(scorer, task, [(body.a, body.b)], max_chars), question)[0]


async def _score_batch(request: Request, task: Task, schema: type[schemas.GranularBatchRequest]) -> Response:
    settings = service_of(request).settings

    def articles(body: schemas.GranularBatchRequest) -> int:
        count = 2 * check_count(len(body.pairs), settings.max_pairs, "pairs")
        return count * _PAPER_COST if body.method == "paper" else count

    def work(backend: Backend, body: schemas.GranularBatchRequest) -> dict[str, Any]:
        scorer, question = _question(backend, task, body)
        results = []
        for start in range(0, len(body.pairs), _PAIRS_AT_ONCE):
            items = body.pairs[start : start + _PAIRS_AT_ONCE]
            results += _results(scorer, items, question, settings.max_article_chars)
        return {"results": results}

    return await respond_to_body(request, schema, work, articles=articles)


def _question(backend: Backend, task: Task, options: schemas.Options) -> tuple[Scorer, Question]:
    scorer = backend.engine.scorer(options.model)
    scorer.threshold(task, options.method)  # a task that the bundle lacks is the whole request's fault
    return scorer, Question(task, options.method, options.threshold, options.explain)


def _results(
    scorer: Scorer, items: Sequence[Any], question: Question, max_chars: int
) -> list[dict[str, Any]]:
    results: list[dict[str, Any]] = [{"id": None} for _ in items]
    usable: list[dict[str, Any]] = []
    pairs: list[ReadingPair] = []
    analysed: list[ReadingPair] = []
    if all(isinstance(item, dict) for item in items):
        with suppress(InputError):  # reported below, where the faulty pair fails alone
            records = [(item.get("a"), item.get("b")) for item in items]
            analysed = analyse_pairs(scorer, question.task, records, max_chars)
    for place, (item, result) in enumerate(zip(items, results, strict=True)):
        try:
            if not isinstance(item, dict):
                raise InputError("invalid_pair", "a pair must be an object with `a` and `b`")
            if "id" in item and record_id({"id": item["id"]}):
                result["id"] = item["id"]
            sides = item.get("a"), item.get("b")
            pairs.append(
                analysed[place] if analysed else analyse_pair(scorer, question.task, *sides, max_chars)
            )
            usable.append(result)
        except InputError as error:
            result["error"] = error.as_dict()
    for result, verdict in zip(usable, verdicts(scorer, pairs, question), strict=True):
        result.update(verdict)
    return results
