"""The texts on which a shallower encoder imitates a deeper one. They need no labels, only variety."""

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np
from scipy import sparse

from samestory.stories.batch.neighbours import term_neighbours, unit_rows
from samestory.text.cleaning import has_words
from samestory.text.en_v1.boilerplate import split_sentences
from samestory_training.data.dataset import Document
from samestory_training.encoder.examples import opening, term_weights

_MOST_SENTENCES, _VARIANTS = 20_000, 20_000
_LEAST_NEW_SHARE = 0.5  # of a text's pairs of words
_MOST_SWAPPED = 3  # words
_ALIKE = 3  # texts drawn with each one, from three times as many


def lesson_texts(documents: Sequence[Document], words: Sequence[str], rng: random.Random) -> list[str]:
    """News lacks many of the encoder's `words`, so variants of real headlines bring them in."""
    documents = rng.sample(documents, len(documents))
    headlines = _novel(each.title for each in documents)
    articles = [each for each in documents if each.text]
    sentences = [sentence for each in articles for sentence in split_sentences(each.text)]
    rng.shuffle(sentences)
    variants = [_variant(rng.choice(headlines), words, rng) for _ in range(_VARIANTS)]
    texts = [*headlines, *_novel(sentences)[:_MOST_SENTENCES], *map(opening, articles), *variants]
    return list(dict.fromkeys(texts))


def batches_of(texts: Sequence[str], size: int, rng: random.Random) -> Iterator[list[int]]:
    """Places of texts, without end. Each comes with some that share its words, as a candidate pair does."""
    terms = unit_rows(sparse.csr_array(term_weights().fit_transform(texts)))
    found = term_neighbours(terms, np.arange(len(texts)), 3 * _ALIKE)
    alike = [each.tolist() for each in np.split(found.other, found.row.searchsorted(range(1, len(texts))))]
    batch: list[int] = []
    while True:
        drawn: set[int] = set()
        for place in rng.sample(range(len(texts)), len(texts)):
            if place not in drawn:
                group = [place, *rng.sample(alike[place], min(_ALIKE, len(alike[place])))]
                drawn.update(group)
                batch += group
                if len(batch) >= size:
                    yield list(dict.fromkeys(batch))
                    batch = []


def _novel(texts: Iterable[str]) -> list[str]:
    """A feed says most things many times, and each text costs a pass through both encoders."""
    seen: set[tuple[str, str]] = set()
    kept = []
    for text in filter(has_words, texts):
        pairs = set(pairwise(text.lower().split()))
        if len(pairs - seen) > _LEAST_NEW_SHARE * len(pairs):
            kept.append(text)
            seen |= pairs
    return kept


def _variant(text: str, others: Sequence[str], rng: random.Random) -> str:
    words = text.split()
    for place in rng.choices(range(len(words)), k=rng.randint(1, _MOST_SWAPPED)):
        words[place] = rng.choice(others)
    return " ".join(words)
