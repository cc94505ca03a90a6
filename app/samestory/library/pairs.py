"""samestory.compare"""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Literal

from samestory.errors import InputError
from samestory.library.loading import check_options, scorer_of
from samestory.library.values import json_value
from samestory.scoring.verdicts import Question, analyse_pair, verdicts
from samestory.settings import read_settings
from samestory.tasks import AUTO_MODEL, Method, Task

_TASKS: dict[str, tuple[Task, tuple[Method, ...]]] = {
    "event": ("granular", ("hybrid", "fast", "paper")),
    "topic": ("abstract", ("hybrid", "paper")),
}


@dataclass(frozen=True)
class Comparison:
    """The fields of a reply of /similarity. It is true if the articles are `similar`."""

    similar: bool
    probability: float
    threshold: float
    relation: Literal["different", "same_event", "copy"] | None  # for events
    redundant: Literal["a", "b", "both"] | None  # the side that adds nothing to the other
    topics: dict[str, dict[str, float]] | None
    scores: dict[str, float | None]
    warnings: list[dict[str, str]]
    model: dict[str, str]
    evidence: dict[str, Any] | None

    def __bool__(self) -> bool:
        return self.similar


def compare(
    a: str | Mapping[str, Any],
    b: str | Mapping[str, Any],
    *,
    same: Literal["event", "topic"] = "event",
    method: Method = "hybrid",
    model: str = AUTO_MODEL,
    threshold: float | None = None,
    explain: bool = False,
) -> Comparison:
    """Do two articles, each a text or a record, report one event or share a topic? Raises SamestoryError."""
    if same not in _TASKS:
        raise InputError("invalid_option", "same must be event or topic")
    task, methods = _TASKS[same]
    check_options(method, methods, threshold=threshold)
    settings = read_settings()
    with scorer_of(model, task, settings) as scorer:
        pair = analyse_pair(scorer, task, json_value(a), json_value(b), settings.max_article_chars)
        (reply,) = verdicts(scorer, [pair], Question(task, method, threshold, explain))
    answer: dict[str, Any] = {field.name: reply.get(field.name) for field in fields(Comparison)}
    return Comparison(**answer)
