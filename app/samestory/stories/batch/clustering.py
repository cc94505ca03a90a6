"""Groups a batch's articles into stories from as few scored pairs as it can."""

import zlib

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from samestory.stories.batch.candidates import score_candidates
from samestory.stories.batch.neighbours import (
    TERMS,
    Indices,
    Neighbours,
    heaviest,
    indicator,
    term_neighbours,
    unit_rows,
)
from samestory.stories.linkage import link_counts, merge_groups, support_totals, tied_together
from samestory.stories.pairs import ScoredPairs
from samestory.stories.policy import bar_of

_MOST_ROUNDS = 30
_GROUPS_COMPARED = 3
_FIRST_SAMPLE, _FULL_SAMPLE = 4, 16  # pairs
_CLEAR_MARGIN = 0.4  # of support; a first sample that far from the bar settles it


def cluster(pairs: ScoredPairs, terms: sparse.csr_array, by_terms: Neighbours | None = None) -> Indices:
    """A story number for each article.

    Reprints count as one text, or a round-up that many sites carry would outvote the reports that it bridges.
    Unscored pairs count as 0, so a round leaves a large story in pieces. The next measures neighbouring
    pieces by a sample of their pairs and merges again, until nothing changes.
    """
    score_candidates(pairs, terms, by_terms)
    labels = wordings = tied_together(
        len(pairs.readings), *(end[pairs.verdicts["is_reprint"]] for end in pairs.ends)
    )
    firsts = np.unique(wordings, return_index=True)[1]
    # Samples are drawn in an order of hashes, so that one member more or fewer seldom changes them.
    hashes = [zlib.crc32(pairs.readings[first].analysis.opening.encode()) for first in firsts.tolist()]
    shuffled = firsts[np.argsort(hashes, kind="stable")]
    is_new = np.bincount(labels) > 1
    for _ in range(_MOST_ROUNDS):
        compared = _groups_to_compare(pairs, terms, labels, is_new)
        estimates = _sampled_totals(pairs, shuffled, labels[shuffled], *compared)
        merged = merge_groups(pairs, wordings, labels[firsts], estimates)
        labels, is_new = merged[labels], np.bincount(merged) > 1
        if not is_new.any():
            break
    return labels


def _groups_to_compare(
    pairs: ScoredPairs, terms: sparse.csr_array, labels: Indices, is_new: NDArray[np.bool_]
) -> tuple[Indices, Indices]:
    """Pairs with a new group in them: each group's most linked, and each new group's nearest by terms.

    The second matters where fifty reprints are each other's only neighbours.
    """
    if not is_new.any():
        return np.empty(0, np.int64), np.empty(0, np.int64)
    sizes = np.bincount(labels)
    links = link_counts(pairs, labels).tocoo()
    changed = is_new[links.row] | is_new[links.col]
    linked = Neighbours.nearest(
        links.row[changed].astype(np.int64), links.col[changed], links.data[changed], _GROUPS_COMPARED
    )
    centres = unit_rows(heaviest((indicator(labels, len(sizes)).T @ terms).tocsr(), TERMS))
    found = Neighbours.joined([linked, term_neighbours(centres, np.flatnonzero(is_new), _GROUPS_COMPARED)])
    codes = np.unique(np.minimum(found.row, found.other) * len(sizes) + np.maximum(found.row, found.other))
    return np.divmod(codes, len(sizes))


def _sampled_totals(
    pairs: ScoredPairs, texts: Indices, labels: Indices, left: Indices, right: Indices
) -> sparse.csr_array:
    """The total support between two groups of these texts: exact for small ones, else from a sample."""
    sizes = np.bincount(labels)
    means = _sampled_means(pairs, texts, labels, left, right, _FIRST_SAMPLE)
    is_close = np.abs(means - bar_of(pairs.judge)) < _CLEAR_MARGIN
    means[is_close] = _sampled_means(pairs, texts, labels, left[is_close], right[is_close], _FULL_SAMPLE)
    return support_totals(left, right, means * sizes[left] * sizes[right], len(sizes))


def _sampled_means(
    pairs: ScoredPairs, texts: Indices, labels: Indices, left: Indices, right: Indices, most: int
) -> NDArray[np.float64]:
    sizes = np.bincount(labels)
    members, starts = texts[np.argsort(labels, kind="stable")], np.cumsum(sizes) - sizes
    possible = sizes[left] * sizes[right]
    drawn = np.minimum(possible, most)
    owner = np.repeat(np.arange(len(left)), drawn)
    turn = np.arange(len(owner)) - (np.cumsum(drawn) - drawn)[owner]
    left_size, right_size = sizes[left][owner], sizes[right][owner]
    left_place = turn % left_size
    right_place = (turn + turn // np.lcm(left_size, right_size)) % right_size  # no pair comes twice
    verdicts = pairs.score(
        members[starts[left][owner] + left_place],
        members[starts[right][owner] + right_place],
        "Comparing neighbouring stories",
    )
    return np.asarray(np.bincount(owner, verdicts["support"], len(left)) / drawn)
