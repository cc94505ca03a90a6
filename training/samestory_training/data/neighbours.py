"""Articles of different events that share rare words: the hard negatives."""

import random
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from samestory_training.data.dataset import Document

_LEAD_CHARS = 1_500
# A word in more articles than this says little, and would make the product of the matrices dense.
_MOST_ARTICLES_PER_WORD = 200
_NEIGHBOURS = 10
_CHUNK = 1_000


def look_alikes(documents: Sequence[Document], rng: random.Random) -> Iterator[tuple[int, int]]:
    """Each article with its nearest of another event, in random order; then each with its second nearest."""
    vectorizer = TfidfVectorizer(
        stop_words="english", sublinear_tf=True, max_df=_MOST_ARTICLES_PER_WORD, dtype=np.float32
    )
    try:
        vectors = vectorizer.fit_transform(document.whole[:_LEAD_CHARS] for document in documents)
    except ValueError:  # no word is left
        return
    events = np.unique([document.event or "" for document in documents], return_inverse=True)[1]
    by_word = vectors.T.tocsr()
    order = rng.sample(range(len(documents)), len(documents))
    runners_up = []
    for start in range(0, len(order), _CHUNK):
        anchors = order[start : start + _CHUNK]
        similarities = vectors[anchors] @ by_word
        for row, anchor in enumerate(anchors):
            if nearest := _nearest(similarities, row, events, events[anchor]):
                yield anchor, nearest[0]
                runners_up.append((anchor, nearest))
    for rank in range(1, _NEIGHBOURS):
        yield from ((anchor, nearest[rank]) for anchor, nearest in runners_up if rank < len(nearest))


def _nearest(similarities: Any, row: int, events: Any, own_event: int) -> list[int]:
    span = slice(similarities.indptr[row], similarities.indptr[row + 1])
    others, scores = similarities.indices[span], similarities.data[span]
    foreign = events[others] != own_event
    best = np.argsort(-scores[foreign], kind="stable")[:_NEIGHBOURS]
    return [int(index) for index in others[foreign][best]]
