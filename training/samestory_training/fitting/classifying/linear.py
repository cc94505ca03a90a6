"""Fits the linear half of a classifier."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from samestory.scoring.bundles.classifier import Doubles, feature_matrix
from samestory.scoring.bundles.linear import linear_inputs, regimes_of
from samestory_training.fitting.classifying.classifiers import Directions
from samestory_training.fitting.workbench import Sample

_LEAST_COSINES = 0.4
_FEWEST_OF_A_CLASS = 500
_PENALTY = 0.5
_ITERATIONS = 150


def fit_linear(sample: Sample, directions: Directions) -> dict[str, list[float]]:
    """Logistic regression whose weights keep to the features' directions, which scikit-learn's cannot."""
    # Pairs with nothing in common are most pairs, and would set the slope where no verdict is close.
    is_close = sample.features["tfidf_cosine"] + sample.features["embedding_cosine"] > _LEAST_COSINES
    if min(sample.labels[is_close].sum(), (~sample.labels[is_close]).sum()) >= _FEWEST_OF_A_CLASS:
        sample = sample.where(is_close)
    regimes = {name: shares for name, shares in regimes_of(sample.features).items() if shares.any()}
    inputs = linear_inputs(feature_matrix(sample.features, list(directions)))
    centre = np.append(inputs[:, :-1].mean(axis=0), 0)  # centred, or the search takes many times as long
    inputs = (inputs - centre).astype(np.float32)
    shares = np.array([*regimes.values()]).T

    def loss_and_gradient(flat: Doubles) -> tuple[float, Doubles]:
        weights = flat.reshape(len(regimes), -1)
        margins = (inputs @ weights.T.astype(np.float32) * shares).sum(axis=1)
        loss = sample.weights @ np.logaddexp(0, np.where(sample.labels, -margins, margins))
        errors = sample.weights * (expit(margins) - sample.labels)
        gradient = (shares.T * errors).astype(np.float32) @ inputs
        return float(loss + _PENALTY * flat @ flat / 2), gradient.ravel() + _PENALTY * flat

    bounds = [(0 if sign > 0 else None, 0 if sign < 0 else None) for sign in (*directions.values(), 0)]
    bounds *= len(regimes)
    found = minimize(
        loss_and_gradient, np.zeros(len(bounds)), jac=True, bounds=bounds, options={"maxiter": _ITERATIONS}
    )
    weights = found.x.reshape(len(regimes), -1)
    weights[:, -1] -= weights @ centre
    return dict(zip(regimes, weights.round(4).tolist(), strict=True))
