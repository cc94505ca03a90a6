"""Chooses the pairs of a batch that are worth scoring, and scores them."""

from collections.abc import Sequence
from itertools import pairwise
from operator import attrgetter

import numpy as np
from scipy import sparse

from samestory.scoring.levels.story import is_short
from samestory.scoring.reading import Reading, deciding, read_by, vectors_of
from samestory.stories.batch.neighbours import Indices, Neighbours, term_neighbours, vector_neighbours
from samestory.stories.pairs import ScoredPairs

# An article goes on to its next neighbours only while the last ones were promising.
_RANKS = (0, 4, 8, 12)
TERM_NEIGHBOURS = _RANKS[-1]
_PROMISING_SHARE = 0.1  # of the threshold
_VECTOR_NEIGHBOURS = 4
_STRAY_SHARE = 0.02  # for fewer foreign articles, `world` does not embed all the English ones too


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
    readings = pairs.readings
    is_short_one, is_foreign = (
        np.array(list(map(test, readings))) for test in (is_short, attrgetter("is_foreign"))
    )
    english, foreign = np.flatnonzero(is_short_one & ~is_foreign), np.flatnonzero(is_short_one & is_foreign)
    if len(foreign) > _STRAY_SHARE * len(english):
        foreign = np.flatnonzero(is_short_one)
    across = _nearest(
        read_by(deciding(pairs.judge.scorer, readings), [readings[x] for x in foreign.tolist()]), foreign
    )
    kept = is_foreign[across.row] | is_foreign[across.other]
    within = _nearest([readings[row] for row in english.tolist()], english)
    return Neighbours.joined([within, Neighbours(*(field[kept] for field in across))])


def _nearest(readings: Sequence[Reading], rows: Indices) -> Neighbours:
    if len(rows) < 2:
        return Neighbours.joined([])
    found = vector_neighbours(vectors_of(readings), _VECTOR_NEIGHBOURS)
    return Neighbours(rows[found.row], rows[found.other], found.rank)
