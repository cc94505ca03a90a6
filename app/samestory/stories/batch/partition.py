"""Divides a batch into stories, by words and by addresses, and finds what is typical of each."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from samestory.scoring.judge import Judge
from samestory.scoring.reading import Reading
from samestory.stories.addresses import at_one_address
from samestory.stories.batch.clustering import cluster
from samestory.stories.batch.context import ArchiveContext
from samestory.stories.batch.links import Link, links_by_words
from samestory.stories.batch.neighbours import Indices, indicator, term_matrix
from samestory.stories.batch.twins import twins_of
from samestory.stories.linkage import tied_together
from samestory.stories.pairs import ScoredPairs, Track

_NEARLY_AS_CENTRAL = 0.9


@dataclass(frozen=True)
class Partition:
    stories: list[list[int]]  # each begins with the fullest of its most typical articles
    links: list[Link]


def partition(
    judge: Judge, readings: Sequence[Reading], track: Track, around: ArchiveContext | None = None
) -> Partition:
    """The readings come earliest first.

    Addresses join stories afterwards. Joined first, two versions of a page would dilute each other's support.
    """
    centrality = np.zeros(len(readings))
    links: list[Link] = []
    if twins := twins_of(readings):
        firsts = [group[0] for group in twins]
        pairs = ScoredPairs(judge, [readings[first] for first in firsts], track)
        terms = term_matrix(pairs.readings, around.rarity_of if around else None)
        labels = cluster(pairs, terms, around.among(twins, len(readings)).neighbours if around else None)
        centrality[firsts] = _centrality(terms, labels)
        links = links_by_words(pairs, labels, twins)
    links += [Link(other, first, 1.0) for first, *others in at_one_address(readings) for other in others]
    ends = np.array([link[:2] for link in links], np.int64).reshape(-1, 2).T
    stories: dict[int, list[int]] = defaultdict(list)
    for place, story in enumerate(tied_together(len(readings), *ends).tolist()):
        stories[story].append(place)
    return Partition([_typical_first(each, readings, centrality) for each in stories.values()], links)


def _centrality(terms: sparse.csr_array, labels: Indices) -> NDArray[np.float64]:
    """The sum of each text's cosines with its story."""
    sums = (indicator(labels, labels.max() + 1).T @ terms).tocsr()
    sums.sort_indices()
    entries = terms.tocoo()
    if not entries.nnz:
        return np.zeros(len(labels))
    products = entries.data * sums[labels[entries.row], entries.col]
    return np.bincount(entries.row, products, len(labels)).astype(np.float64)


def _typical_first(
    members: list[int], readings: Sequence[Reading], centrality: NDArray[np.float64]
) -> list[int]:
    """Not a teaser, nor a round-up that mentions the event among others. Of equals, the earliest."""
    bar = _NEARLY_AS_CENTRAL * centrality[members].max()
    central = (member for member in members if centrality[member] >= bar)
    first = max(central, key=lambda member: readings[member].analysis.length)
    return [first, *(member for member in members if member != first)]
