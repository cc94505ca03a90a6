"""The few terms by which an article is looked up, in a batch and in a collection alike."""

import hashlib
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from app.scoring.analysis import Analysis
from app.scoring.terms import Floats, Term
from app.text.content import Content


class Signature(NamedTuple):
    keys: NDArray[np.int64]
    weights: Floats  # of unit length before the lightest were cut


def signature_of(analysis: Analysis, most_terms: int) -> Signature:
    """The rarest and earliest terms, heaviest first. A generic article has none, so nothing finds it."""
    if analysis.is_generic:
        return Signature(np.empty(0, np.int64), np.empty(0, np.float32))
    table = analysis.terms
    weights = table.weights[:, int(Term.TFIDF)] + table.weights[:, int(Term.LEAD)]
    kept = np.argsort(-weights, kind="stable")[:most_terms]
    kept = kept[weights[kept] > 0]
    return Signature(table.keys[kept].astype(np.int64), weights[kept] / np.linalg.norm(weights))


def digest_of(content: Content) -> bytes:
    """Equal for the same cleaned title and text. Collections store it, so it must never change."""
    return hashlib.sha256(f"{content.title}\0{content.text}".encode()).digest()[:16]
