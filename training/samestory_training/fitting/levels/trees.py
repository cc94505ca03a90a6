"""What the classifiers of the two levels share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from samestory.errors import InputError
from samestory.scoring.bundles.classifier import Classifier, Doubles, feature_matrix
from samestory.scoring.bundles.manifest import ClassifierSettings
from samestory.scoring.features import Features
from samestory_training.fitting.classifying.boosting import boost

Directions = Mapping[str, int]  # by feature: 1 if it may only raise the probability, -1 lower it, else 0
_FEWEST_PER_CLASS = 20
_PARAMETERS = {"max_depth": 4, "eta": 0.1, "min_child_weight": 10, "colsample_bynode": 0.4, "max_bin": 64}


@dataclass(frozen=True)
class Examples:
    features: Features
    labels: NDArray[np.bool_]
    weights: Doubles


def directions_of(groups: Mapping[str, Directions], without: str | None = None) -> Directions:
    return {name: way for group in groups if group != without for name, way in groups[group].items()}


def pair_weights(numbers: NDArray[np.intp], left: NDArray[np.intp], right: NDArray[np.intp]) -> Doubles:
    """Each article counts about the same, or the pairs of a few large groups would be all that is learned."""
    sizes = np.bincount(numbers + 1)[numbers + 1]
    return np.asarray((sizes[left] * sizes[right]) ** -0.5)


def fit_trees(examples: Sequence[Examples], directions: Directions, rounds: int, seed: int) -> Classifier:
    """Raises InputError."""
    labels = np.concatenate([np.empty(0, bool), *(each.labels for each in examples)])
    if min(labels.sum(), (~labels).sum()) < _FEWEST_PER_CLASS:
        raise InputError(
            "too_few_pairs",
            f"too few labels: each level needs {_FEWEST_PER_CLASS} training pairs that belong together and "
            f"as many that do not, and one has {labels.sum():,} and {(~labels).sum():,}; label more stories",
        )
    names = list(directions)
    matrix = np.concatenate([feature_matrix(each.features, names) for each in examples])
    weights = np.concatenate([each.weights for each in examples])
    parameters = {**_PARAMETERS, "monotone_constraints": tuple(directions.values()), "seed": seed}
    booster = boost(matrix, labels, rounds, parameters, weights / weights.mean())
    return Classifier(booster, ClassifierSettings(features=names))
