"""Groups a batch's articles into stories from as few scored pairs as it can."""

import zlib

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from app.stories.candidates import score_candidates
from app.stories.judge import support_of
from app.stories.linkage import average_linkage
from app.stories.neighbours import (
    TERMS,
    Indices,
    Neighbours,
    heaviest,
    indicator,
    term_neighbours,
    unit_rows,
)
from app.stories.pairs import ScoredPairs

_MILLIONTHS = 1_000_000  # linkage adds integers
_MOST_ROUNDS = 30
_GROUPS_COMPARED = 3
_FIRST_SAMPLE, _FULL_SAMPLE = 4, 16  # pairs
_CLEAR_MARGIN = 0.1  # of support; a first sample that far from the bar settles it


def cluster(pairs: ScoredPairs, terms: sparse.csr_array, by_terms: Neighbours | None = None) -> Indices:
    """A story number for each article.

    Reprints count as one text, or a round-up that many sites carry would outvote the reports that it bridges.
    Unscored pairs count as 0, so a round leaves a large story in pieces. The next measures neighbouring
    pieces by a sample of their pairs and merges again, until nothing changes.
    """
    score_candidates(pairs, terms, by_terms)
    labels = wordings = _reprint_groups(pairs)
    firsts = np.unique(wordings, return_index=True)[1]
    # Samples are drawn in an order of hashes, so that one member more or fewer seldom changes them.
    hashes = [zlib.crc32(pairs.readings[first].analysis.opening.encode()) for first in firsts.tolist()]
    shuffled = firsts[np.argsort(hashes, kind="stable")]
    is_new = np.bincount(labels) > 1
    least_mean = int(support_of(pairs.judge.threshold) * _MILLIONTHS)
    for _ in range(_MOST_ROUNDS):
        compared = _groups_to_compare(pairs, terms, labels, is_new)
        estimates = _sampled_totals(pairs, shuffled, labels[shuffled], *compared)
        merged = average_linkage(
            _scored_totals(pairs, wordings, labels[firsts]).maximum(estimates),
            _link_counts(pairs, labels),
            np.bincount(labels[firsts]),
            least_mean,
        )
        labels, is_new = merged[labels], np.bincount(merged) > 1
        if not is_new.any():
            break
    return labels


def _reprint_groups(pairs: ScoredPairs) -> Indices:
    """A number for each text, shared by reprints and their reprints."""
    left, right = (end[pairs.verdicts["is_reprint"]] for end in pairs.ends)
    graph = sparse.csr_array((np.ones(len(left)), (left, right)), shape=(len(pairs.readings),) * 2)
    return np.asarray(connected_components(graph, directed=False)[1], dtype=np.int64)


def _scored_totals(pairs: ScoredPairs, wordings: Indices, labels: Indices) -> sparse.csr_array:
    """The support of the scored pairs between groups, given each text's wording and each wording's group."""
    wordings, labels = wordings.astype(np.int32), labels.astype(np.int32)
    is_apart = np.not_equal(*(labels[wordings][end] for end in pairs.ends))  # after the first round, few are
    left, right = (wordings[end[is_apart]] for end in pairs.ends)
    ends = np.minimum(left, right), np.maximum(left, right, out=right)
    shape = (len(labels),) * 2
    repeats = sparse.csr_array((np.ones(len(ends[0]), np.int32), ends), shape=shape).data
    sums = sparse.csr_array((pairs.verdicts["support"][is_apart], ends), shape=shape).tocoo(copy=False)
    # At least 1, or a threshold of 0 would find no edge where the probability is 0.
    millionths = np.maximum(sums.data * _MILLIONTHS / repeats, 1)
    return _symmetric(labels[sums.row], labels[sums.col], millionths, labels.max() + 1)


def _link_counts(pairs: ScoredPairs, labels: Indices) -> sparse.csr_array:
    is_link = pairs.is_link
    left, right = (labels.astype(np.int32)[end[is_link]] for end in pairs.ends)
    return _symmetric(left, right, np.ones(len(left)), labels.max() + 1)


def _groups_to_compare(
    pairs: ScoredPairs, terms: sparse.csr_array, labels: Indices, is_new: NDArray[np.bool_]
) -> tuple[Indices, Indices]:
    """Pairs with a new group in them: each group's most linked, and each new group's nearest by terms.

    The second matters where fifty reprints are each other's only neighbours.
    """
    if not is_new.any():
        return np.empty(0, np.int64), np.empty(0, np.int64)
    sizes = np.bincount(labels)
    links = _link_counts(pairs, labels).tocoo()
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
    is_close = np.abs(means - support_of(pairs.judge.threshold)) < _CLEAR_MARGIN
    means[is_close] = _sampled_means(pairs, texts, labels, left[is_close], right[is_close], _FULL_SAMPLE)
    return _symmetric(left, right, means * sizes[left] * sizes[right] * _MILLIONTHS, len(sizes))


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


def _symmetric(left: Indices, right: Indices, values: NDArray[np.floating], count: int) -> sparse.csr_array:
    apart = left != right
    places = (left[apart].astype(np.int32), right[apart].astype(np.int32))  # halves the indices' memory
    entries = (values[apart].round().astype(np.int64), places)
    half = sparse.csr_array(entries, shape=(count, count))
    return half + half.T
