"""Fitting XGBoost."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import xgboost
from numpy.typing import ArrayLike, NDArray

from samestory_training.evaluation.metrics import best_threshold, macro_f1

_SEARCH = ((1, 100), (2, 50), (3, 50))  # depth, rounds


def boost(
    features: ArrayLike,
    labels: ArrayLike,
    rounds: int,
    parameters: Mapping[str, Any],
    weights: ArrayLike | None = None,
) -> xgboost.Booster:
    """One thread, so that the trees do not depend on the machine's cores."""
    rows = xgboost.DMatrix(np.asarray(features), np.asarray(labels), weight=weights, nthread=1)
    return xgboost.train({"objective": "binary:logistic", "nthread": 1, **parameters}, rows, rounds)


@dataclass(frozen=True)
class ScoreClassifier:
    """The paper's classifier: XGBoost over one similarity."""

    booster: xgboost.Booster
    threshold: float
    valid_f1: float

    def predict(self, scores: ArrayLike) -> NDArray[np.float32]:
        return np.asarray(self.booster.inplace_predict(_column(scores)))


def fit_on_score(
    train_scores: ArrayLike,
    train_labels: ArrayLike,
    valid_scores: ArrayLike,
    valid_labels: ArrayLike,
    seed: int = 0,
) -> ScoreClassifier:
    """Fit on train; choose the size of the model and its threshold by macro-F1 on valid."""
    candidates = []
    for depth, rounds in _SEARCH:
        parameters = {"max_depth": depth, "eta": 0.15, "monotone_constraints": "(1)", "seed": seed}
        booster = boost(_column(train_scores), train_labels, rounds, parameters)
        probabilities = booster.inplace_predict(_column(valid_scores))
        threshold = best_threshold(valid_labels, probabilities)
        score = macro_f1(valid_labels, probabilities >= threshold)
        candidates.append(ScoreClassifier(booster, threshold, score))
    return max(candidates, key=lambda candidate: candidate.valid_f1)


def _column(scores: ArrayLike) -> NDArray[np.float32]:
    return np.asarray(scores, dtype=np.float32).reshape(-1, 1)
