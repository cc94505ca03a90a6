"""Smooth inverse frequency embeddings (Arora, Liang and Ma 2017)."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from samestory_training.study.scorers.word_vectors import WordVectors, words_of

_SMOOTHING = 1e-3


def sif_vectors(
    vectors: WordVectors, train_texts: Sequence[str], texts: Sequence[str]
) -> NDArray[np.float64]:
    """Word frequencies and the removed component come from `train_texts` alone."""
    counts = Counter(word.lower() for text in train_texts for word in words_of(text))
    total = max(counts.total(), 1)

    def average(text: str) -> NDArray[np.float64]:
        known = vectors.known(words_of(text))
        weights = np.array([_SMOOTHING / (_SMOOTHING + counts[word.lower()] / total) for word, _ in known])
        return np.asarray(weights @ vectors.matrix[[row for _, row in known]] / max(len(known), 1))

    train = np.array([average(text) for text in train_texts])
    component = np.linalg.svd(train, full_matrices=False).Vh[0]
    averages = np.array([average(text) for text in texts])
    return np.asarray(averages - np.outer(averages @ component, component))
