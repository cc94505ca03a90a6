"""Fits a classifier over named features, and chooses its settings on validation pairs."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import average_precision_score

from samestory.scoring.bundles.classifier import Classifier, feature_matrix
from samestory.scoring.bundles.manifest import ClassifierSettings
from samestory.scoring.features import embedding_features
from samestory_training.fitting.classifying.boosting import boost
from samestory_training.fitting.workbench import Sample, Workbench, pooled, tune_weight

Directions = Mapping[str, int]  # by feature: 1 may only raise the probability, -1 only lower it, 0 either
_ROUNDS = 250
_EASY_COSINE, _EASY_EMBEDDING = 0.05, 0.35
_EASY_STRIDE = 8
_MANY_EASY = 20_000


def fit_classifier(samples: Sequence[Sample], directions: Directions, depth: int, seed: int) -> Classifier:
    train, names = _thinned(pooled(samples)), list(directions)
    parameters = {
        "max_depth": depth,
        "eta": 0.05,
        "subsample": 0.7,
        "colsample_bytree": 0.5,
        "max_bin": 128,
        "min_child_weight": min(3, train.weights.sum() / 2000),  # or small data would grow no trees
        "monotone_constraints": tuple(directions.values()),
        "seed": seed,
    }
    booster = boost(feature_matrix(train.features, names), train.labels, _ROUNDS, parameters, train.weights)
    return Classifier(booster, ClassifierSettings(features=names))


def _thinned(sample: Sample) -> Sample:
    """Most pairs are negatives with next to nothing in common. A few of them, made heavier, teach as much."""
    features = sample.features
    is_easy = (
        ~sample.labels
        & (features["tfidf_cosine"] < _EASY_COSINE)
        & (features["embedding_cosine"] < _EASY_EMBEDDING)
    )
    if is_easy.sum() < _MANY_EASY:
        return sample
    heavier = replace(sample, weights=np.where(is_easy, _EASY_STRIDE, 1) * sample.weights)
    return heavier.where(~is_easy | (np.arange(len(is_easy)) % _EASY_STRIDE == 0))


def choose_weight(bench: Workbench, valid: Sequence[Sample], max_tokens: int) -> tuple[float, dict[str, Any]]:
    """The `w` whose interpolated score ranks the pairs best, and the metrics that record the choice."""
    bench.embed(valid, max_tokens, 0)

    def score(weight: float) -> float:
        cosines = [(each.features["tfidf_cosine"], each.features["embedding_cosine"]) for each in valid]
        return mean_precision(valid, [embedding_features(*each, weight)["interpolated"] for each in cosines])

    weight, scores = tune_weight(score)
    return weight, {"hybrid_valid_by_weight": {f"{each:g}": score for each, score in scores.items()}}


def mean_precision(samples: Sequence[Sample], scores: Sequence[NDArray[np.floating]]) -> float:
    """Average precision, which needs no threshold and is steadier than F1 on few pairs."""
    found = [
        average_precision_score(sample.labels, values)
        for sample, values in zip(samples, scores, strict=True)
        if sample.labels.any()
    ]
    return round(float(np.mean(found)), 4)
