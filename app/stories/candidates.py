"""Chooses the pairs of a batch that are worth scoring, and scores them."""

from itertools import pairwise

import numpy as np
from scipy import sparse

from app.stories.neighbours import Neighbours, term_neighbours, vector_neighbours
from app.stories.pairs import ScoredPairs
from app.stories.preparing import is_short

# An article goes on to its next neighbours only while the last ones were promising.
_RANKS = (0, 4, 8, 12)
TERM_NEIGHBOURS = _RANKS[-1]
_PROMISING_SHARE = 0.1  # of the threshold
_VECTOR_NEIGHBOURS = 4


def score_candidates(pairs: ScoredPairs, terms: sparse.csr_array, by_terms: Neighbours | None = None) -> None:
    """Scores at most a fixed number of pairs for each article, however many are alike."""
    count = len(pairs.readings)
    found = _narrowed(by_terms or term_neighbours(terms, np.arange(count), TERM_NEIGHBOURS))
    found = Neighbours(*map(np.concatenate, zip(found, _narrowed(_paraphrases(pairs)), strict=True)))
    is_open = np.ones(count, np.bool_)
    for first, end in pairwise(_RANKS):
        chosen = (found.rank >= first) & (found.rank < end) & is_open[found.row]
        row = found.row[chosen]
        verdicts = pairs.score(row, found.other[chosen], f"Scoring neighbours {first + 1} to {end}")
        is_promising = verdicts["probability"] >= _PROMISING_SHARE * pairs.judge.threshold
        # Among nothing but its reprints an article learns nothing new; their group is compared as one later.
        goes_on = (np.bincount(row, is_promising, count) > 0) & (
            np.bincount(row, ~verdicts["is_reprint"], count) > 0
        )
        is_open[row] = goes_on[row]  # a part of an archive may lack an article's nearest


def _narrowed(found: Neighbours) -> Neighbours:
    return Neighbours(*(field.astype(np.int32) for field in found))


def _paraphrases(pairs: ScoredPairs) -> Neighbours:
    """Two headlines can tell one event in different words, which only their embeddings show."""
    short = np.flatnonzero(list(map(is_short, pairs.readings)))
    if len(short) < 2:
        return Neighbours.joined([])
    analyses = [pairs.readings[row].analysis for row in short.tolist()]
    unknown = [analysis for analysis in analyses if analysis.vector is None]
    made = iter(pairs.judge.scorer.embeddings(unknown) if unknown else ())
    vectors = [next(made) if analysis.vector is None else analysis.vector for analysis in analyses]
    found = vector_neighbours(vectors, _VECTOR_NEIGHBOURS)
    return Neighbours(short[found.row], short[found.other], found.rank)
