"""Word mover's distance (Kusner et al. 2015) and the embedding made from it (Wu et al. 2018)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import ot
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sklearn.preprocessing import normalize

from samestory.progress import track
from samestory_training.study.problem import Problem, Similarities
from samestory_training.study.scorers.word_vectors import WordVectors, words_of

_FARTHEST = 2.0  # between two unit vectors
_LONGEST_RANDOM_DOCUMENT = 6
_MOST_SOLVER_STEPS = 10_000_000  # POT's default stops before the optimum on long articles


@dataclass(frozen=True)
class Bag:
    """A text as the rows of its distinct words, and the share of the text that each is."""

    rows: NDArray[np.intp]
    shares: NDArray[np.float64]

    @classmethod
    def of(cls, text: str, vectors: WordVectors, most_words: int | None) -> "Bag":
        known = vectors.known(word for word in words_of(text) if word.lower() not in ENGLISH_STOP_WORDS)
        rows, counts = np.unique([row for _, row in known[:most_words]], return_counts=True)
        return cls(rows, counts / max(counts.sum(), 1))

    def points(self, vectors: WordVectors) -> NDArray[np.float64]:
        points = vectors.matrix[self.rows].astype(np.float64)
        return np.asarray(points / np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-12))


def movers_distance(a: Bag, b: Bag, vectors: WordVectors) -> float:
    if not len(a.rows) or not len(b.rows):
        return _FARTHEST
    return _transport_cost(a.shares, b.shares, cdist(a.points(vectors), b.points(vectors)))


def wmd_similarities(problem: Problem, vectors: WordVectors, most_words: int | None) -> Similarities:
    """Negated distances, so that higher is more alike."""
    bags = [Bag.of(text, vectors, most_words) for text in problem.texts]
    return problem.similarities(
        lambda left, right: [
            -movers_distance(bags[a], bags[b], vectors)
            for a, b in track(list(zip(left, right, strict=True)), "Word mover's distances")
        ]
    )


def random_documents(count: int, dimensions: int, seed: int) -> list[NDArray[np.float64]]:
    """Each is one to six random unit vectors, standing for words."""
    random = np.random.default_rng(seed)
    lengths = random.integers(1, _LONGEST_RANDOM_DOCUMENT, size=count, endpoint=True)
    return [normalize(random.uniform(-1, 1, (length, dimensions))) for length in lengths]


def wme_vectors(
    texts: Sequence[str], vectors: WordVectors, anchors: Sequence[NDArray[np.float64]], most_words: int | None
) -> NDArray[np.float64]:
    """exp(-distance) to each random document; all zero for a text with no known word."""
    anchor_words = np.concatenate(anchors)
    ends = np.cumsum([len(anchor) for anchor in anchors])
    anchor_shares = [np.full(len(anchor), 1 / len(anchor)) for anchor in anchors]
    distances = np.full((len(texts), len(anchors)), np.inf)
    for row, text in enumerate(track(texts, "Word mover's embeddings")):
        bag = Bag.of(text, vectors, most_words)
        if len(bag.rows):
            costs = np.split(cdist(anchor_words, bag.points(vectors)), ends[:-1])
            distances[row] = [
                _transport_cost(shares, bag.shares, cost)
                for shares, cost in zip(anchor_shares, costs, strict=True)
            ]
    return np.asarray(np.exp(-distances) / np.sqrt(len(anchors)))


def _transport_cost(
    source: NDArray[np.float64], target: NDArray[np.float64], costs: NDArray[np.float64]
) -> float:
    plan = ot.emd(source, target, costs, _MOST_SOLVER_STEPS, center_dual=False, check_marginals=False)
    return float(np.vdot(plan, costs))
