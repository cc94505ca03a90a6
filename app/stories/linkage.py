"""Average linkage on a sparse graph, where a pair without an edge counts as 0."""

import numpy as np
from scipy import sparse

from app.stories.neighbours import Indices, Neighbours, indicator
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
        edges = totals.multiply(links > 0).tocoo()
        means = edges.data / (sizes[edges.row] * sizes[edges.col])
        allowed = (edges.row != edges.col) & (means >= least_mean)
        if not allowed.any():
            return np.unique(labels, return_inverse=True)[1]
        best = Neighbours.nearest(edges.row[allowed], edges.col[allowed], means[allowed], 1)
        own = np.arange(count)
        partner = own.copy()
        partner[best.row] = best.other
        merged = np.where(partner[partner] == own, np.minimum(own, partner), own)
        labels, sizes = merged[labels], np.bincount(merged, sizes, count).astype(np.int64)
        # A group with no partner now is done, and leaving it out keeps the later passes cheap.
        step = sparse.diags_array(partner != own, dtype=np.int64) @ indicator(merged, count)
        totals, links = step.T @ totals @ step, step.T @ links @ step
