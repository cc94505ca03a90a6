"""What one would use instead: a similarity between all pairs, and average linkage."""

import re
from collections.abc import Callable, Sequence
from statistics import fmean

import numpy as np
from datasketch import MinHash
from numpy.typing import NDArray
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_distances

from benchmarks.parts.story_sets import EventSet
from samestory.encoding.encoder import DEFAULT_ENCODER
from samestory_training.fitting.embeddings import open_embedder

Distances = Callable[[list[str]], NDArray[np.float64]]  # condensed, as scipy has them
_THRESHOLDS = np.arange(0.005, 1, 0.005).tolist()


def minhash(shingle_words: int) -> Distances:
    def shingles(text: str) -> list[bytes]:
        words = re.findall(r"\w+", text.lower())
        starts = range(max(1, len(words) - shingle_words + 1))
        return [" ".join(words[start : start + shingle_words]).encode() for start in starts]

    def distances(texts: list[str]) -> NDArray[np.float64]:
        sketches = MinHash.bulk(map(shingles, texts), num_perm=256)
        return np.asarray(pdist([sketch.hashvalues for sketch in sketches], "hamming"))

    return distances


def minilm(texts: list[str]) -> NDArray[np.float64]:
    with open_embedder(DEFAULT_ENCODER) as embedder:
        return np.asarray(pdist(embedder.embed(texts, DEFAULT_ENCODER.max_tokens), "cosine"))


def tfidf(texts: list[str]) -> NDArray[np.float64]:
    vectors = TfidfVectorizer(stop_words="english", sublinear_tf=True).fit_transform(texts)
    return np.asarray(cosine_distances(vectors)[np.triu_indices(len(texts), 1)])


PEERS: dict[str, Distances] = {
    "MinHash of single words (datasketch)": minhash(1),
    "MinHash of 3-word shingles (datasketch)": minhash(3),
    "MiniLM cosine": minilm,
    "TF-IDF fitted on the batch": tfidf,
}


def measure_peer(
    distances: Distances, valid: Sequence[EventSet], test: Sequence[EventSet]
) -> tuple[float, list[float]]:
    """The threshold that is best on `valid`, and B-cubed F1 with it on each of `test`."""
    trees = {id(each): hierarchy.linkage(distances(each.texts), "average") for each in (*valid, *test)}

    def scores(sets: Sequence[EventSet], threshold: float) -> list[float]:
        return [
            each.b_cubed(hierarchy.fcluster(trees[id(each)], 1 - threshold, "distance").tolist())
            for each in sets
        ]

    threshold = max(_THRESHOLDS, key=lambda threshold: fmean(scores(valid, threshold)))
    return threshold, scores(test, threshold)
