"""A cheap guess at how alike two articles are: the mean word vector of their TextRank keywords."""

from collections.abc import Sequence
from itertools import pairwise

import networkx
import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sklearn.preprocessing import normalize

from samestory.progress import track
from samestory_training.study.scorers.word_vectors import WordVectors, words_of

_KEYWORDS = 20
_MOST_WORDS = 2000


def keywords(text: str, count: int = _KEYWORDS) -> list[str]:
    """TextRank (Mihalcea and Tarau 2004): PageRank over content words, linked where they are neighbours."""
    words = [
        word
        for word in words_of(text)[:_MOST_WORDS]
        if len(word) > 2 and not word.isdigit() and word.lower() not in ENGLISH_STOP_WORDS
    ]
    # Case-sensitive vectors know a name only with its capital, so one spelling is kept for each word.
    spelling = {word.lower(): word for word in words}
    spelling.update({word: word for word in words if word.islower()})
    sequence = [spelling[word.lower()] for word in words]
    graph = networkx.Graph()
    graph.add_nodes_from(sequence)
    graph.add_edges_from((a, b) for a, b in pairwise(sequence) if a != b)
    ranks = networkx.pagerank(graph, max_iter=200)
    return sorted(ranks, key=ranks.__getitem__, reverse=True)[:count]


def proxy_vectors(texts: Sequence[str], vectors: WordVectors) -> NDArray[np.float32]:
    """Unit vectors; all zero for a text none of whose keywords has a vector."""
    means = np.zeros((len(texts), vectors.matrix.shape[1]), dtype=np.float32)
    for place, text in enumerate(track(texts, "Finding keywords")):
        if rows := [row for _, row in vectors.known(keywords(text))]:
            means[place] = vectors.matrix[rows].mean(axis=0)
    # Means of word vectors all point much the same way. Centring puts unrelated articles near zero.
    if (known := means.any(axis=1)).any():
        means[known] -= means[known].mean(axis=0)
    return np.asarray(normalize(means))
