"""The few terms by which an article is looked up, in a batch and in a collection alike."""

import hashlib
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from samestory.analysis.terms import Floats, Term
from samestory.scoring.reading import Reading
from samestory.text.content import Content

_TFIDF, _LEAD = int(Term.TFIDF), int(Term.LEAD)
_NAME_WEIGHT = 0.2  # of a foreign article's names as English ones have them


class Signature(NamedTuple):
    keys: NDArray[np.int64]
    weights: Floats  # of unit length before the lightest were cut


def signature_of(reading: Reading, most_terms: int) -> Signature:
    """The rarest and earliest terms, heaviest first. A generic article has none, so nothing finds it."""
    analysis = reading.analysis
    if analysis.is_generic:
        return Signature(np.empty(0, np.int64), np.empty(0, np.float32))
    table = analysis.terms
    columns = table.weights
    weights = columns[:, _TFIDF] + columns[:, _LEAD]
    kept = (-weights).argsort(kind="stable")[: min(most_terms, np.count_nonzero(weights))]
    keys, weights = table.keys[kept].view(np.int64), weights[kept] / np.sqrt(weights.dot(weights))
    if reading.english_names:
        names = np.setdiff1d(reading.english_names, keys)
        keys, weights = (
            np.append(keys, names),
            np.append(weights, np.full(len(names), _NAME_WEIGHT, np.float32)),
        )
    return Signature(keys, weights)


def digest_of(content: Content) -> bytes:
    """Equal for the same cleaned title and text. Collections store it, so it must never change."""
    return hashlib.sha256(f"{content.title}\0{content.text}".encode()).digest()[:16]
