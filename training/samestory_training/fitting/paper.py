"""Fits the paper's method: XGBoost over one interpolated score."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from samestory.analysis.terms import Floats
from samestory.scoring.bundles.classifier import Classifier
from samestory.scoring.bundles.manifest import ClassifierSettings, MethodSettings
from samestory.scoring.features import embedding_features
from samestory_training.data.dataset import Pair
from samestory_training.evaluation.metrics import labels_of, macro_f1
from samestory_training.fitting.classifying.boosting import ScoreClassifier, fit_on_score
from samestory_training.fitting.workbench import Workbench, tune_weight


@dataclass(frozen=True)
class FittedPaper:
    settings: MethodSettings
    classifier: Classifier
    metrics: dict[str, Any]


class _Cosines:
    def __init__(self, bench: Workbench, pairs: Sequence[Pair]) -> None:
        self.labels = labels_of(pairs)
        self._cosines = bench.paper_analyser.paper_cosines(bench.analyse_pairs(pairs), bench.paper_tokens)

    def interpolated(self, weight: float) -> Floats:
        return embedding_features(*self._cosines, weight)["interpolated"]

    def macro_f1(self, weight: float, model: ScoreClassifier) -> float:
        return round(macro_f1(self.labels, model.predict(self.interpolated(weight)) >= model.threshold), 4)


def fit_paper(bench: Workbench, most_pairs: int | None = None) -> FittedPaper:
    train, valid = (
        _Cosines(bench, [pair for pairs in bench.pairs(split, most_pairs).values() for pair in pairs])
        for split in ("train", "valid")
    )

    @cache
    def fit(weight: float) -> ScoreClassifier:
        return fit_on_score(
            train.interpolated(weight), train.labels, valid.interpolated(weight), valid.labels, bench.seed
        )

    weight, sweep = tune_weight(lambda weight: fit(weight).valid_f1)
    # Only the tuned classifier is kept, so this is the one chance to report the two ends beside it.
    tests = {name: _Cosines(bench, pairs) for name, pairs in bench.pairs("test").items()}
    ends = {
        label: {name: test.macro_f1(each, fit(each)) for name, test in tests.items()}
        for label, each in (("embedding_only", 0.0), ("tfidf_only", 1.0), ("tuned", weight))
    }
    classifier = Classifier(fit(weight).booster, ClassifierSettings(features=["interpolated"]))
    settings = MethodSettings(
        max_tokens=bench.paper_tokens,
        weight=weight,
        threshold=fit(weight).threshold,
        classifier=classifier.settings,
    )
    valid_sweep = {f"{each:g}": float(np.round(score, 4)) for each, score in sweep.items()}
    return FittedPaper(settings, classifier, {"paper_valid_by_weight": valid_sweep, "paper_test": ends})
