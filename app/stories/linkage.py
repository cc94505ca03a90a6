"""Average linkage on a sparse graph, where a pair without an edge counts as 0."""

import numpy as np
from scipy import sparse

from app.stories.neighbours import Indices, indicator
from app.work import checkpoint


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
        checkpoint()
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
