"""A linear topic classifier over an article's embedding and terms."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np
from numpy.typing import NDArray

from samestory.analysis.arrays import pack_arrays, unpack_arrays
from samestory.analysis.article import Analysis
from samestory.analysis.terms import Floats, Term
from samestory.encoding.encoder import Vectors
from samestory.scoring.features import Features


@dataclass(frozen=True, eq=False)
class TopicModel:
    embedding_weights: Floats  # dimension x topics
    term_keys: NDArray[np.uint64]  # sorted
    term_weights: Floats  # terms x topics
    bias: Floats

    @classmethod
    def from_bytes(cls, data: bytes) -> "TopicModel":
        return cls(**unpack_arrays(data))

    def to_bytes(self) -> bytes:
        return pack_arrays(**asdict(self))

    def distributions(self, analyses: Sequence[Analysis], embeddings: Vectors) -> Floats:
        known = [known_terms(analysis, self.term_keys) for analysis in analyses]
        from_terms = np.array([weights @ self.term_weights[rows] for rows, weights in known])
        scores = embeddings @ self.embedding_weights + from_terms + self.bias
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True), dtype=np.float32)


def known_terms(analysis: Analysis, keys: NDArray[np.uint64]) -> tuple[NDArray[np.intp], Floats]:
    """The article's terms as rows of `keys`, with their weights in its unit TF-IDF vector."""
    terms = analysis.terms
    rows = keys.searchsorted(terms.keys)
    is_known = keys.take(rows, mode="clip") == terms.keys if len(keys) else rows < 0
    return rows[is_known], terms.weights[is_known, Term.TFIDF] / np.sqrt(terms.totals[1, Term.TFIDF] or 1)


def topic_features(a: Floats, b: Floats) -> Features:
    return {"topic_agreement": (a * b).sum(axis=1), "topic_overlap": np.minimum(a, b).sum(axis=1)}
