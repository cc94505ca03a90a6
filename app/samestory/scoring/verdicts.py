"""Scores as the replies of the HTTP interface and of `samestory compare`."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from samestory.analysis.article import WARNING_MESSAGES
from samestory.copies import Wording, covers
from samestory.errors import InputError
from samestory.records.article import MAX_ARTICLE_CHARS, Article
from samestory.scoring.evidence import evidence_for
from samestory.scoring.judge import Judge, follow_links
from samestory.scoring.reading import (
    Reading,
    ReadingPair,
    deciding,
    pairs_read_by,
    recurs,
)
from samestory.scoring.scorer import Scorer
from samestory.tasks import Method, Task

Redundant = Literal["a", "b", "both"]
_DIGITS = 6


@dataclass(frozen=True)
class Question:
    task: Task
    method: Method = "hybrid"
    threshold: float | None = None
    explain: bool = False


def analyse_pair(
    scorer: Scorer, task: Task, a: object, b: object, max_chars: int = MAX_ARTICLE_CHARS
) -> ReadingPair:
    """From two strings or feed records. An InputError names the side at fault."""
    readings = []
    for side, record in (("a", a), ("b", b)):
        try:
            readings.append(Reading.of(scorer, Article.from_record(record, max_chars), task))
        except InputError as error:
            raise InputError(error.code, f"{side}: {error.detail}") from None
    return readings[0], readings[1]


def analyse_pairs(
    scorer: Scorer, task: Task, pairs: Sequence[tuple[object, object]], max_chars: int = MAX_ARTICLE_CHARS
) -> list[ReadingPair]:
    """The same as `analyse_pair` for each, at less cost."""
    try:
        articles = [Article.from_record(record, max_chars) for pair in pairs for record in pair]
        readings = Reading.of_many(scorer, articles, task)
    except InputError:  # to learn which side it is
        return [analyse_pair(scorer, task, *pair, max_chars) for pair in pairs]
    return list(zip(readings[::2], readings[1::2], strict=True))


def verdicts(scorer: Scorer, pairs: Sequence[ReadingPair], question: Question) -> list[dict[str, Any]]:
    by_scorer = defaultdict(list)
    for place, pair in enumerate(pairs):
        by_scorer[deciding(scorer, pair)].append(place)
    replies: dict[int, dict[str, Any]] = {}
    for own, places in by_scorer.items():
        read = pairs_read_by(own, [pairs[place] for place in places], question.task)
        replies.update(zip(places, _replies(own, read, question), strict=True))
    return [replies[place] for place in range(len(pairs))]


def _replies(scorer: Scorer, pairs: Sequence[ReadingPair], question: Question) -> list[dict[str, Any]]:
    task, method = question.task, question.method
    model = scorer.bundle.task(task)
    is_event = task == "granular"
    # A format-1 bundle keeps its released probabilities, and `paper` the paper's.
    if is_event and method != "paper" and scorer.bundle.format > 1:
        pairs, scores = Judge.of(scorer, method, question.threshold).score(pairs)
    else:
        scores = scorer.score([(a.analysis, b.analysis) for a, b in pairs], task, method, question.threshold)
        follow_links(pairs if is_event else (), scores)
    identity = scorer.identity(method)
    tfidf, embedding, interpolated = (
        [None if math.isnan(x) else x for x in scores.features[name].astype(float).round(_DIGITS).tolist()]
        for name in ("tfidf_cosine", "embedding_cosine", "interpolated")
    )
    similar, probability = scores.similar.tolist(), scores.probability.tolist()
    topics = None if scores.topics is None else scores.topics.astype(float).round(_DIGITS).tolist()
    replies = []
    for row, pair in enumerate(pairs):
        reply: dict[str, Any] = {
            "similar": similar[row],
            "probability": probability[row],
            "threshold": scores.threshold,
        }
        if is_event:
            redundant = _redundant(*pair) if similar[row] else None
            reply["relation"] = "copy" if redundant else "same_event" if similar[row] else "different"
            reply["redundant"] = redundant
        elif method == "hybrid":
            reply["topics"] = topics and {
                side: dict(zip(model.settings.topics or (), shares, strict=True))
                for side, shares in zip("ab", topics[row], strict=True)
            }
        reply["scores"] = {
            "tfidf": tfidf[row],
            "embedding": embedding[row],
            "interpolated": interpolated[row],
            "weight": scores.weight,
        }
        reply["warnings"] = _warnings(pair, is_event)
        reply["model"] = identity
        reply["evidence"] = None
        if question.explain:
            reply["evidence"] = evidence_for(scores, row, model, method)
        replies.append(reply)
    return replies


def _redundant(a: Reading, b: Reading) -> Redundant | None:
    if recurs(a, b) or (not (a.link or b.link) and (a.is_generic or b.is_generic)):
        return None
    one, other = (Wording.of(each.content, source=each.source) for each in (a, b))
    if covers(other, one):
        return "both" if covers(one, other) else "a"
    return "b" if covers(one, other) else None


def _warnings(pair: ReadingPair, is_event: bool) -> list[dict[str, str]]:
    return [
        {"code": code, "article": side, "message": WARNING_MESSAGES[code]}
        for side, reading in zip("ab", pair, strict=True)
        for code in (
            reading.warnings
            if is_event
            else dict.fromkeys(reading.analysis.warnings + reading.record_warnings)
        )
    ]
