"""Why a pair got its verdict: the details that agree and differ, and each feature's share."""

from dataclasses import asdict
from typing import Literal, TypedDict

import numpy as np

from samestory.analysis.article import Analysis
from samestory.analysis.lexicon import Lexicon
from samestory.analysis.terms import Term
from samestory.scoring.bundles.bundle import TaskModel
from samestory.scoring.features import select_rows
from samestory.scoring.scorer import Scores
from samestory.tasks import Method
from samestory.text.pipeline import Kind

DetailKind = Literal["name", "number", "date", "word"]
_MOST_DETAILS = 20
_MOST_WORDS = 10
_KINDS: dict[int, DetailKind] = {Kind.NUMBER: "number", Kind.WEEKDAY: "date", Kind.MONTH: "date"}


class Detail(TypedDict):
    text: str
    kind: DetailKind
    weight: float


class Evidence(TypedDict):
    shared: list[Detail]
    only_a: list[Detail]
    only_b: list[Detail]
    contributions: dict[str, float]
    read: dict[str, dict[str, str]]


def evidence_for(scores: Scores, row: int, model: TaskModel, method: Method) -> Evidence:
    a, b = (_details(side, model.lexicon) for side in scores.pairs[row])
    return {
        "shared": _heaviest([_merged(a[key], b[key]) for key in a.keys() & b.keys()]),
        "only_a": _heaviest([a[key] for key in a.keys() - b.keys()]),
        "only_b": _heaviest([b[key] for key in b.keys() - a.keys()]),
        "contributions": _contributions(scores, row, model, method),
        "read": {side: asdict(each.content) for side, each in zip("ab", scores.pairs[row], strict=True)},
    }


def _details(analysis: Analysis, lexicon: Lexicon) -> dict[int, Detail]:
    """Each term as it was first written, weighted by its place in the article's unit TF-IDF vector."""
    words = lexicon.pipeline.tokens_of(lexicon.pipeline.story_of(analysis.content).whole)
    tokens = lexicon.look_up(words)
    keys, first = np.unique(tokens["key"], return_index=True)
    places = first[keys.searchsorted(analysis.terms.keys)].tolist()
    tfidf = analysis.terms.weights[:, Term.TFIDF]
    is_name = (analysis.terms.weights[:, Term.NAME] > tfidf / 2).tolist()
    weights = (tfidf.astype(float) / np.sqrt(analysis.terms.totals[1, Term.TFIDF] or 1)).round(4).tolist()
    kinds = tokens["kind"][places].tolist()
    return {
        key: {
            "text": words[place].strip(),
            "kind": _KINDS.get(kind, "name" if name else "word"),
            "weight": weight,
        }
        for key, place, kind, name, weight in zip(
            analysis.terms.keys.tolist(), places, kinds, is_name, weights, strict=True
        )
    }


def _merged(a: Detail, b: Detail) -> Detail:
    """The same whichever side comes first; a name on one side is a name."""
    shown = min(a, b, key=lambda detail: (detail["kind"] != "name", detail["text"].isupper(), detail["text"]))
    return {**shown, "weight": round((a["weight"] + b["weight"]) / 2, 4)}


def _heaviest(details: list[Detail]) -> list[Detail]:
    """Plain words have their own allowance, so that they cannot crowd out names, numbers and dates."""
    ranked = sorted(details, key=_rank)
    words = [detail for detail in ranked if detail["kind"] == "word"][:_MOST_WORDS]
    others = [detail for detail in ranked if detail["kind"] != "word"][:_MOST_DETAILS]
    return sorted(words + others, key=_rank)


def _rank(detail: Detail) -> tuple[float, str]:
    return -detail["weight"], detail["text"]


def _contributions(scores: Scores, row: int, model: TaskModel, method: Method) -> dict[str, float]:
    """Signed shares of the log-odds, whose absolute values add up to 1."""
    features = select_rows(scores.features, [row])
    classifier = model.paper if method == "paper" else model.hybrid
    if model.fast and np.isnan(features["interpolated"][0]):
        classifier = model.fast
    pushes = {name: float(values[0]) for name, values in classifier.contributions(features).items()}
    if scores.gap_penalty[row]:
        pushes["time_gap"] = -float(scores.gap_penalty[row])
    total = sum(map(abs, pushes.values())) or 1
    return {name: round(pushes[name] / total, 6) for name in sorted(pushes, key=lambda n: -abs(pushes[n]))}
