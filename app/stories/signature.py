"""The few terms by which an article is looked up, in a batch and in a collection alike."""

import hashlib
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from app.scoring.analysis import Analysis
from app.scoring.terms import Floats, Term
from app.text.content import Content

_TFIDF, _LEAD = int(Term.TFIDF), int(Term.LEAD)


class Signature(NamedTuple):
    keys: NDArray[np.int64]
    weights: Floats  # of unit length before the lightest were cut


def signature_of(analysis: Analysis, most_terms: int) -> Signature:
    """The rarest and earliest terms, heaviest first. A generic article has none, so nothing finds it."""
    if analysis.is_generic:
        return Signature(np.empty(0, np.int64), np.empty(0, np.float32))
    table = analysis.terms
    columns = table.weights
    weights = columns[:, _TFIDF] + columns[:, _LEAD]
    kept = (-weights).argsort(kind="stable")[: min(most_terms, np.count_nonzero(weights))]
    return Signature(table.keys[kept].view(np.int64), weights[kept] / np.sqrt(weights.dot(weights)))


def digest_of(content: Content) -> bytes:
    """Equal for the same cleaned title and text. Collections store it, so it must never change."""
    return hashlib.sha256(f"{content.title}\0{content.text}".encode()).digest()[:16]
