"""The linear half of a classifier. It carries over to another corpus better than trees, which see more."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samestory.scoring.features import Features

LinearWeights = Mapping[Any, Sequence[float]]  # by regime: a weight for each feature, then the intercept
_EVEN_LENGTH = 15  # terms on the shorter side at which a pair is half short and half long


def regimes_of(features: Features) -> dict[str, NDArray[Any]]:
    """Each pair's shares in the sets of weights. They add up to 1."""
    across = features.get("crosses_languages", np.zeros_like(features["shorter_length"]))
    short = 1 / (1 + features["shorter_length"] / _EVEN_LENGTH)
    return {"short": short * (1 - across), "long": (1 - short) * (1 - across), "across": across}


def linear_inputs(matrix: NDArray[np.float32]) -> NDArray[np.float64]:
    """Counts and lengths are flattened, a missing value is 0, and a column of ones follows."""
    inputs = np.ones((len(matrix), matrix.shape[1] + 1))
    sizes = np.fmax(np.abs(matrix), 0).astype(float)
    np.copysign(np.log1p(sizes, out=sizes), matrix, out=inputs[:, :-1])
    return inputs


def linear_margins(
    matrix: NDArray[np.float32], features: Features, weights: LinearWeights
) -> NDArray[np.float64]:
    """The sums of `linear_parts`, without working out each."""
    inputs, regimes = linear_inputs(matrix), regimes_of(features)
    return np.asarray(sum(regimes[regime] * inputs.dot(each) for regime, each in weights.items()))


def linear_parts(
    matrix: NDArray[np.float32], features: Features, weights: LinearWeights
) -> NDArray[np.float64]:
    """By pair, what each feature and then the intercept add to the margin."""
    regimes = regimes_of(features)
    blended = sum(np.outer(regimes[regime], each) for regime, each in weights.items())
    return np.asarray(linear_inputs(matrix) * blended)
