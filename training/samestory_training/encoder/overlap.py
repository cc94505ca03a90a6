"""Keeps weakly labelled stories out of training when they also occur in data that is held out."""

from collections.abc import Sequence

from sklearn.feature_extraction.text import TfidfVectorizer

from samestory_training.data.dataset import Document
from samestory_training.encoder.examples import headline

_SAME_STORY = 0.6  # TF-IDF cosine of two headlines
_HEADLINES_PER_PRODUCT = 1000


def apart_from(documents: Sequence[Document], held_out: Sequence[Document]) -> list[Document]:
    """Without every event that has a headline close to a held-out one."""
    headlines = [headline(document) for document in (*documents, *held_out)]
    terms = TfidfVectorizer(sublinear_tf=True, stop_words="english").fit_transform(headlines)
    own, held = terms[: len(documents)].T.tocsr(), terms[len(documents) :]
    shared: set[str] = set()
    for start in range(0, len(held_out), _HEADLINES_PER_PRODUCT):
        close = held[start : start + _HEADLINES_PER_PRODUCT] @ own > _SAME_STORY
        shared.update(documents[index].event or documents[index].id for index in close.indices)
    return [document for document in documents if (document.event or document.id) not in shared]
