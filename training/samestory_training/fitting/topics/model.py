"""Fits the topic classifier: multinomial regression in which a label may name several possible topics."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import softmax

from samestory.analysis.article import Analysis
from samestory.analysis.terms import Floats
from samestory.encoding.encoder import Vectors
from samestory.scoring.bundles.topics import TopicModel, known_terms

_ITERATIONS = 60
_BIAS_SCALE = 10


@dataclass(frozen=True)
class TopicExamples:
    embeddings: Vectors
    terms: sparse.csr_array
    term_keys: NDArray[np.uint64]
    allowed: NDArray[np.bool_]  # example x topic
    weights: Floats

    def subset(self, rows: NDArray[np.bool_]) -> "TopicExamples":
        return TopicExamples(
            self.embeddings[rows], self.terms[rows], self.term_keys, self.allowed[rows], self.weights[rows]
        )


def term_matrix(analyses: Sequence[Analysis], keys: NDArray[np.uint64]) -> sparse.csr_array:
    rows, weights = zip(*(known_terms(each, keys) for each in analyses), strict=True)
    starts = np.cumsum([0, *map(len, rows)])
    return sparse.csr_array((np.concatenate(weights), np.concatenate(rows), starts), (len(rows), len(keys)))


def balancing_weights(sources: Sequence[str], allowed: NDArray[np.bool_], evenness: float) -> Floats:
    """Evens out the topics, and keeps a large source from drowning a small one within a topic."""
    cells = list(zip(sources, map(bytes, allowed), strict=True))
    sizes = Counter(cells)
    weights = np.array([sizes[cell] for cell in cells]) ** -0.75
    shares = allowed / allowed.sum(axis=1, keepdims=True)
    topic_totals = np.maximum(weights @ shares, 1e-12)
    return np.asarray(weights * (shares / topic_totals**evenness).sum(axis=1), dtype=np.float32)


def fit_topic_model(examples: TopicExamples, penalty: float) -> TopicModel:
    """scikit-learn has no loss for "one of these topics", hence the few lines of gradient here."""
    embeddings, terms, allowed = examples.embeddings, examples.terms, examples.allowed
    dimension, topics = embeddings.shape[1], allowed.shape[1]
    weights = examples.weights / examples.weights.sum()
    scale = np.float32(penalty**-0.5)  # parameters in units of their prior, which conditions the problem

    def unpack(flat: NDArray[np.float64]) -> TopicModel:
        rows = flat.astype(np.float32).reshape(-1, topics)
        return TopicModel(
            rows[:dimension] * scale, examples.term_keys, rows[dimension:-1] * scale, rows[-1] * _BIAS_SCALE
        )

    def loss_and_gradient(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        model = unpack(flat)
        shares = softmax(
            embeddings @ model.embedding_weights + terms @ model.term_weights + model.bias, axis=1
        )
        right = (shares * allowed).sum(axis=1, keepdims=True) + 1e-12
        errors = (shares - shares * allowed / right) * weights[:, None]
        gradient = np.vstack(
            (embeddings.T @ errors * scale, terms.T @ errors * scale, errors.sum(axis=0) * _BIAS_SCALE)
        )
        penalised = np.concatenate((flat[:-topics], np.zeros(topics)))
        return float(penalised @ penalised / 2 - weights @ np.log(right[:, 0])), gradient.ravel() + penalised

    start = np.zeros((dimension + terms.shape[1] + 1) * topics)
    options = {"maxiter": _ITERATIONS, "maxcor": 5}
    return unpack(minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options=options).x)
