"""Adds a few shallow trees to a fitted classifier."""

from dataclasses import replace

import numpy as np
import xgboost
from numpy.typing import NDArray

from app.scoring.classifier import Classifier, Doubles, feature_matrix, probability_of
from app.scoring.features import Features

_ROUNDS = 40
_PARAMETERS = {"max_depth": 4, "eta": 0.1, "lambda": 10, "min_child_weight": 1}
_LENGTHS = ("shorter_length", "longer_length")
_HEADLINE_TERMS, _SHORT_TERMS, _ARTICLE_TERMS = 8, 60, 300
_LEAST_SHARE = 0.05  # of the pairs, for a length to count as seen
_ANCHORING = 0.5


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
    seen, anchors = len(matrix), _at_unseen_length(matrix, features, classifier.settings.features)
    scale, start = one - zero, _margins(classifier, np.vstack((matrix, anchors)))
    stiffness = _ANCHORING * (weights * scale**2)[: len(anchors)]
    served = classifier.log_odds(features) - penalty

    def objective(margins: NDArray[np.float32], _: xgboost.DMatrix) -> tuple[Doubles, Doubles]:
        change = margins - start
        probability = probability_of(served + scale * change[:seen])
        # A floor under the curvature, or the pairs that it was surest and wrong about would take huge steps.
        curvature = np.maximum(probability * (1 - probability), 0.1 * np.abs(probability - labels))
        gradient = np.concatenate((weights * scale * (probability - labels), stiffness * change[seen:]))
        return gradient, np.concatenate((weights * scale**2 * curvature, stiffness))

    own = {"monotone_constraints": _directions(classifier, matrix), "nthread": 1, "seed": seed}
    rows = xgboost.DMatrix(np.vstack((matrix, anchors)), nthread=1)
    booster = xgboost.train(
        {**_PARAMETERS, **own}, rows, _ROUNDS, obj=objective, xgb_model=classifier.booster
    )
    return replace(classifier, booster=booster)


def _at_unseen_length(
    matrix: NDArray[np.float32], features: Features, names: list[str]
) -> NDArray[np.float32]:
    """Rows to keep as they are: habits with headlines say nothing of articles, nor the reverse."""
    short_share = (features["shorter_length"] < _SHORT_TERMS).mean()
    columns = [column for column, name in enumerate(names) if name in _LENGTHS]
    if not columns or _LEAST_SHARE < short_share < 1 - _LEAST_SHARE:
        return matrix[:0]
    anchors = matrix.copy()
    anchors[:, columns] = _HEADLINE_TERMS if short_share <= _LEAST_SHARE else _ARTICLE_TERMS
    return anchors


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
