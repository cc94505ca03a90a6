"""Fits and calibrates a classifier over named features, and chooses its settings on validation pairs."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from sklearn.metrics import average_precision_score

from app.scoring.classifier import Classifier, Doubles, feature_matrix, probability_of
from app.scoring.features import embedding_features
from app.scoring.manifest import ClassifierSettings
from training.evaluation.metrics import best_shared_threshold
from training.fitting.boosting import boost
from training.fitting.workbench import Sample, pooled, tune_weight

Directions = Mapping[str, int]  # by feature: 1 may only raise the probability, -1 only lower it, 0 either
_ROUNDS = 250
_THRESHOLD_SMOOTHING = 12


def fit_classifier(samples: Sequence[Sample], directions: Directions, depth: int, seed: int) -> Classifier:
    train, names = pooled(samples), list(directions)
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


def calibrated(classifier: Classifier, valid: Sequence[Sample]) -> Classifier:
    """Platt scaling by the median of the data sets' own lines.

    Sets differ widely in how hard their negatives are, and pooling lets one odd set bend every probability.
    """
    two_class = [each for each in valid if 0 < each.labels.sum() < len(each.pairs)] or [pooled(valid)]
    lines = [_platt_line(each.labels, classifier.log_odds(each.features)) for each in two_class]
    scale, offset = np.median(lines, axis=0).round(4).tolist()
    settings = classifier.settings.model_copy(update={"scale": scale, "offset": offset})
    return replace(classifier, settings=settings)


def _platt_line(labels: NDArray[np.bool_], margins: Doubles) -> Doubles:
    """Pulled towards no change, so that a few separable pairs cannot make it certain."""

    def loss(line: Doubles) -> float:
        pull = 2 * (line[0] - 1) ** 2 + 0.5 * line[1] ** 2
        return log_loss(labels, line[0] * margins + line[1]) + float(pull)

    return np.asarray(minimize(loss, [1, 0], bounds=[(0.1, 10), (None, None)]).x)


def log_loss(labels: NDArray[np.bool_], log_odds: Doubles) -> float:
    return float(np.logaddexp(0, np.where(labels, -log_odds, log_odds)).sum())


def choose_threshold(classifier: Classifier, valid: Sequence[Sample]) -> float:
    sets = [(each.labels, probability_of(classifier.log_odds(each.features))) for each in valid]
    return best_shared_threshold(sets, _THRESHOLD_SMOOTHING)


def choose_weight(valid: Sequence[Sample]) -> tuple[float, dict[float, float]]:
    """The `w` whose interpolated score ranks the pairs best."""

    def score(weight: float) -> float:
        cosines = [(each.features["tfidf_cosine"], each.features["embedding_cosine"]) for each in valid]
        return mean_precision(valid, [embedding_features(*each, weight)["interpolated"] for each in cosines])

    return tune_weight(score)


def mean_precision(samples: Sequence[Sample], scores: Sequence[NDArray[np.floating]]) -> float:
    """Average precision, which needs no threshold and is steadier than F1 on few pairs."""
    found = [
        average_precision_score(sample.labels, values)
        for sample, values in zip(samples, scores, strict=True)
        if sample.labels.any()
    ]
    return round(float(np.mean(found)), 4)
