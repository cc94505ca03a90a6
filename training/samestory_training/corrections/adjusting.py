"""Adds a few shallow trees to a fitted classifier."""

from dataclasses import replace

import numpy as np
import xgboost
from numpy.typing import NDArray

from samestory.scoring.bundles.classifier import Classifier, Doubles, feature_matrix, probability_of
from samestory.scoring.features import Features

_ROUNDS = 40
_PARAMETERS = {"max_depth": 3, "eta": 0.1, "lambda": 10, "min_child_weight": 1, "colsample_bytree": 0.7}


def adjusted(
    classifier: Classifier,
    features: Features,
    penalty: Doubles,
    labels: NDArray[np.bool_],
    weights: Doubles,
    seed: int,
) -> Classifier:
    """Fits the probabilities as they are served: calibrated, and less the `penalty` for a gap in time."""
    matrix = feature_matrix(features, classifier.settings.features)
    zero, one = (classifier.calibrate(np.full(len(matrix), margin), features) for margin in (0.0, 1.0))
    scale, start = one - zero, _margins(classifier, matrix)
    served = classifier.log_odds(features) - penalty

    def objective(margins: NDArray[np.float32], _: xgboost.DMatrix) -> tuple[Doubles, Doubles]:
        probability = probability_of(served + scale * (margins - start))
        # A floor under the curvature, or the pairs that it was surest and wrong about would take huge steps.
        curvature = np.maximum(probability * (1 - probability), 0.1 * np.abs(probability - labels))
        return weights * scale * (probability - labels), weights * scale**2 * curvature

    own = {"monotone_constraints": _directions(classifier, matrix), "nthread": 1, "seed": seed}
    rows = xgboost.DMatrix(matrix, nthread=1)
    booster = xgboost.train(
        {**_PARAMETERS, **own}, rows, _ROUNDS, obj=objective, xgb_model=classifier.booster
    )
    return replace(classifier, booster=booster)


def _directions(classifier: Classifier, matrix: NDArray[np.float32]) -> tuple[int, ...]:
    """Which features only ever raise the probability, or only lower it. Saved trees do not record that."""
    margins, directions = _margins(classifier, matrix), []
    for column in range(matrix.shape[1]):
        changed = matrix.copy()
        changed[:, column] = matrix[::-1, column]
        slopes = (_margins(classifier, changed) - margins) * np.sign(changed[:, column] - matrix[:, column])
        directions.append(int((slopes > 1e-5).any()) - int((slopes < -1e-5).any()))
    return tuple(directions)


def _margins(classifier: Classifier, matrix: NDArray[np.float32]) -> Doubles:
    margins = classifier.booster.inplace_predict(matrix, predict_type="margin", validate_features=False)
    return np.asarray(margins, dtype=np.float64)
