"""Measures a bundle on labelled pairs, through the same Scorer that serves it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samestory.progress import track
from samestory.records.article import Article
from samestory.scoring.scorer import Scorer
from samestory.tasks import Method, Task
from samestory_training.data.dataset import Dataset, Pair, Split
from samestory_training.evaluation import metrics, views

CACHE_BYTES = 2 << 30
_PAIRS_AT_ONCE = 4096
_THRESHOLDS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
# Written to be missed: training never sees it, and the cleaning's word lists know none of its sentences.
_WRAPPING = views.wrapped(
    "The Marrowgate Examiner has been owned by the Hollins family trust since 1887 and is printed each "
    "morning at Quay Street. Home delivery costs 14 pounds a month across Marrowgate, Eastholme and the "
    "Ferrow valley. Family notices, classified listings and the weekly crossword close at noon on Thursday. "
    "Back issues can be ordered from the front desk.",
    "The Examiner abides by the Editors' Charter and corrects significant errors as quickly as possible. "
    "Complaints about accuracy or intrusion should go first to the managing editor, Prudence Oakhollow, and "
    "afterwards to the regional press ombudsman. Letters must carry a full postal address and may be "
    "shortened. Prints of staff photographs are sold framed or unframed by the Examiner picture library in "
    "Eastholme.",
)
VIEWS: dict[str, tuple[views.View, views.View]] = {
    "headlines": (views.headline, views.headline),
    "headline_and_article": (views.headline, views.unchanged),
    "html": (views.as_html, views.unchanged),
    "capitals": (views.in_capitals, views.unchanged),
    "boilerplate": (_WRAPPING, _WRAPPING),
}


@dataclass(frozen=True)
class Predictions:
    pairs: Sequence[Pair]
    probability: NDArray[np.float64]
    similar: NDArray[np.bool_]
    used_transformer: NDArray[np.bool_]

    @property
    def labels(self) -> NDArray[np.bool_]:
        return metrics.labels_of(self.pairs)

    @property
    def macro_f1(self) -> float:
        return round(metrics.macro_f1(self.labels, self.similar), 4)


def predict(scorer: Scorer, task: Task, method: Method, pairs: Sequence[Pair]) -> Predictions:
    """From title and text alone: dates in labelled data give the label away."""
    parts = []
    for start in track(range(0, len(pairs), _PAIRS_AT_ONCE), f"Scoring with {method}"):
        chunk = pairs[start : start + _PAIRS_AT_ONCE]
        sides = dict.fromkeys(side for pair in chunk for side in (pair.a, pair.b))
        analyses = {side: scorer.analyse(Article.of(side.title, side.text), task) for side in sides}
        scores = scorer.score([(analyses[pair.a], analyses[pair.b]) for pair in chunk], task, method)
        parts.append((scores.probability, scores.similar, np.isfinite(scores.features["interpolated"])))
    return Predictions(pairs, *map(np.concatenate, zip(*parts, strict=True)))


def methods_of(scorer: Scorer, task: Task) -> list[Method]:
    return ["paper", "hybrid", "fast"] if scorer.bundle.task(task).fast else ["paper", "hybrid"]


def pairs_by_set(datasets: Sequence[Dataset], task: Task, split: Split) -> dict[str, list[Pair]]:
    return {dataset.name: pairs for dataset in datasets if (pairs := dataset.pairs_in(task, split))}


def macro_f1_by_set(
    scorer: Scorer, task: Task, datasets: Sequence[Dataset], split: Split
) -> dict[str, dict[str, float]]:
    sets = pairs_by_set(datasets, task, split)
    return {
        method: {name: predict(scorer, task, method, pairs).macro_f1 for name, pairs in sets.items()}
        for method in methods_of(scorer, task)
    }


def evaluate_task(
    scorer: Scorer, task: Task, sets: dict[str, list[Pair]], view_names: Sequence[str] = ()
) -> dict[str, Any]:
    """The figures of `samestory evaluate --json` for one task."""
    result: dict[str, Any] = {"methods": {}}
    for method in methods_of(scorer, task):
        predictions = {name: predict(scorer, task, method, pairs) for name, pairs in sets.items()}
        result["methods"][method] = {
            "threshold": scorer.threshold(task, method),
            **_figures(predictions),
        }
    if view_names:
        result["views"] = {
            view: {
                method: _figures({name: predict(scorer, task, method, each) for name, each in seen.items()})
                for method in methods_of(scorer, task)
            }
            for view in view_names
            if (seen := _viewed(sets, view))
        }
    return result


def _viewed(sets: dict[str, list[Pair]], view: str) -> dict[str, list[Pair]]:
    return {
        name: views.viewed(pairs, *VIEWS[view])
        for name, pairs in sets.items()
        if "headline" not in view or all(pair.a.title and pair.b.title for pair in pairs)
    }


def _figures(predictions: dict[str, Predictions]) -> dict[str, Any]:
    return _accuracy(predictions) | _pooled_figures(list(predictions.values()))


def _accuracy(predictions: dict[str, Predictions]) -> dict[str, Any]:
    resampled = {
        name: metrics.bootstrap_scores(each.pairs, each.similar, seed)
        for seed, (name, each) in enumerate(predictions.items())
    }

    def figure(macro_f1: float, resamples: NDArray[np.float64]) -> dict[str, Any]:
        return {
            "macro_f1": round(macro_f1, 4),
            "interval": np.round(metrics.interval_of(resamples), 4).tolist(),
        }

    return {
        "sets": {
            name: {
                "pairs": len(each.pairs),
                **figure(each.macro_f1, resampled[name]),
                "calibration_error": metrics.calibration_error(each.labels, each.probability),
            }
            for name, each in predictions.items()
        },
        "mean": figure(
            float(np.mean([each.macro_f1 for each in predictions.values()])),
            np.mean(list(resampled.values()), axis=0),
        ),
    }


def _pooled_figures(predictions: Sequence[Predictions]) -> dict[str, Any]:
    labels = np.concatenate([each.labels for each in predictions])
    probability = np.concatenate([each.probability for each in predictions])
    table = [
        (threshold, *metrics.precision_recall(labels, probability >= threshold)) for threshold in _THRESHOLDS
    ]
    return {
        "calibration_error": metrics.calibration_error(labels, probability),
        "brier": metrics.brier_score(labels, probability),
        "transformer_share": float(np.concatenate([each.used_transformer for each in predictions]).mean()),
        "thresholds": [dict(zip(("threshold", "precision", "recall"), row, strict=True)) for row in table],
    }
