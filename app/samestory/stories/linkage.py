"""The rule for one story, wherever articles are grouped: average linkage, where an unscored pair is 0."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from samestory.stories.batch.neighbours import Indices, indicator
from samestory.stories.pairs import ScoredPairs
from samestory.stories.policy import bar_of

_MILLIONTHS = 1_000_000  # linkage adds integers


def tied_together(count: int, left: Indices, right: Indices) -> Indices:
    """A number for each of `count` articles, which it shares with those that these ties lead to."""
    graph = sparse.csr_array((np.ones(len(left), bool), (left, right)), shape=(count, count))
    return np.asarray(connected_components(graph, directed=False)[1], dtype=np.int64)


def merge_groups(
    pairs: ScoredPairs,
    texts: Indices,
    groups: Indices,
    estimates: sparse.csr_array | None = None,
    walls: sparse.csr_array | None = None,
) -> Indices:
    """A new number for each group, given each article's text and each text's group.

    Two groups merge when they have a link and their texts' mean support reaches the bar. `estimates` stand
    in for the pairs that were not scored, and `walls` are added; both are `support_totals`.
    """
    totals = _scored_totals(pairs, texts, groups)
    if estimates is not None:
        totals = totals.maximum(estimates)
    if walls is not None:
        totals = totals + walls
    least_mean = int(bar_of(pairs.judge) * _MILLIONTHS)
    return average_linkage(totals, link_counts(pairs, groups[texts]), np.bincount(groups), least_mean)


def support_totals(
    left: Indices, right: Indices, support: NDArray[np.floating], count: int
) -> sparse.csr_array:
    return _symmetric(left, right, support * _MILLIONTHS, count)


def average_linkage(
    totals: sparse.csr_array, links: sparse.csr_array, sizes: Indices, least_mean: float
) -> Indices:
    """Merges groups that have a link and a mean of `least_mean`, best first. Returns a label for each.

    Both matrices are symmetric and hold sums over pairs of members. They are integers, so that the order
    of addition cannot break a tie. Groups that are each other's best merge in the same pass, which gives
    the same tree as one merge at a time.
    """
    labels = np.arange(len(sizes))
    while True:
        count = len(sizes)
        own = np.arange(count)
        partner = _best_partners(totals.multiply(links > 0).tocsr(), sizes, least_mean)
        if (partner == own).all():
            return np.unique(labels, return_inverse=True)[1]
        merged = np.where(partner[partner] == own, np.minimum(own, partner), own)
        labels, sizes = merged[labels], np.bincount(merged, sizes, count).astype(np.int64)
        # A group with no partner now is done, and leaving it out keeps the later passes cheap.
        step = sparse.diags_array(partner != own, dtype=np.int64) @ indicator(merged, count)
        totals, links = step.T @ totals @ step, step.T @ links @ step


def _best_partners(edges: sparse.csr_array, sizes: Indices, least_mean: float) -> Indices:
    """For each group the one with the highest mean, the first of equals; or itself, if none is enough."""
    edges.sort_indices()
    partner, degrees = np.arange(len(sizes)), np.diff(edges.indptr)
    row = partner.astype(np.int32).repeat(degrees)
    means = sizes.astype(float).repeat(degrees)
    means *= sizes[edges.indices]
    np.divide(edges.data, means, out=means)
    means[row == edges.indices] = -np.inf
    bars = np.full(len(sizes), float(least_mean))
    np.maximum.at(bars, row, means)
    (best,) = (means == bars[row]).nonzero()
    rows, firsts = np.unique(row[best], return_index=True)
    partner[rows] = edges.indices[best[firsts]]
    return partner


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


def link_counts(pairs: ScoredPairs, labels: Indices) -> sparse.csr_array:
    is_link = pairs.is_link
    left, right = (labels.astype(np.int32)[end[is_link]] for end in pairs.ends)
    return _symmetric(left, right, np.ones(len(left)), labels.max() + 1)


def _symmetric(left: Indices, right: Indices, values: NDArray[np.floating], count: int) -> sparse.csr_array:
    apart = left != right
    places = (left[apart].astype(np.int32), right[apart].astype(np.int32))  # halves the indices' memory
    entries = (values[apart].round().astype(np.int64), places)
    half = sparse.csr_array(entries, shape=(count, count))
    return half + half.T
