"""Scores as the replies of the HTTP interface and of `samestory compare`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from app.errors import InputError
from app.records.article import MAX_ARTICLE_CHARS, Article
from app.scoring.analysis import WARNING_MESSAGES, Analysis
from app.scoring.coverage import Wording, covers
from app.scoring.evidence import evidence_for
from app.scoring.features import AnalysedPair
from app.scoring.scorer import Scorer
from app.tasks import Method, Task
from app.work import checkpoint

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
) -> AnalysedPair:
    """From two strings or feed records. An InputError names the side at fault."""
    analyses = []
    for side, record in (("a", a), ("b", b)):
        try:
            analyses.append(scorer.analyse(Article.from_record(record, max_chars), task))
        except InputError as error:
            raise InputError(error.code, f"{side}: {error.detail}") from None
    return analyses[0], analyses[1]


def verdicts(scorer: Scorer, pairs: Sequence[AnalysedPair], question: Question) -> list[dict[str, Any]]:
    if not pairs:
        return []
    task, method = question.task, question.method
    model = scorer.bundle.task(task)
    scores = scorer.score(pairs, task, method, question.threshold)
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
        if task == "granular":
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
        reply["warnings"] = _warnings(pair)
        reply["model"] = identity
        reply["evidence"] = None
        if question.explain:
            checkpoint()
            reply["evidence"] = evidence_for(scores, row, model, method)
        replies.append(reply)
    return replies


def _redundant(a: Analysis, b: Analysis) -> Redundant | None:
    one, other = Wording.of(a.content), Wording.of(b.content)
    if covers(other, one):
        return "both" if covers(one, other) else "a"
    return "b" if covers(one, other) else None


def _warnings(pair: AnalysedPair) -> list[dict[str, str]]:
    return [
        {"code": code, "article": side, "message": WARNING_MESSAGES[code]}
        for side, analysis in zip("ab", pair, strict=True)
        for code in analysis.warnings
    ]
