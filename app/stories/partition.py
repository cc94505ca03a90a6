"""Divides a batch into stories, by words and by addresses, and finds what is typical of each."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from app.scoring.reading import Reading
from app.stories.addresses import at_one_address
from app.stories.clustering import cluster
from app.stories.judge import Judge
from app.stories.links import Link, links_by_words
from app.stories.neighbours import Indices, indicator, term_matrix
from app.stories.pairs import ScoredPairs, Track
from app.stories.surroundings import Surroundings
from app.stories.twins import twins_of

_NEARLY_AS_CENTRAL = 0.9


@dataclass(frozen=True)
class Partition:
    stories: list[list[int]]  # each begins with the fullest of its most typical articles
    links: list[Link]


def partition(
    judge: Judge, readings: Sequence[Reading], track: Track, around: Surroundings | None = None
) -> Partition:
    """The readings come earliest first.

    Addresses join stories afterwards. Joined first, two versions of a page would dilute each other's support.
    """
    centrality = np.zeros(len(readings))
    links: list[Link] = []
    if twins := twins_of(readings):
        firsts = [group[0] for group in twins]
        pairs = ScoredPairs(judge, [readings[first] for first in firsts], track)
        terms = term_matrix(
            [reading.analysis for reading in pairs.readings], around.rarity_of if around else None
        )
        labels = cluster(pairs, terms, around.among(twins, len(readings)).neighbours if around else None)
        centrality[firsts] = _centrality(terms, labels)
        links = links_by_words(pairs, labels, twins)
    links += [Link(other, first, 1.0) for first, *others in at_one_address(readings) for other in others]
    ends = [link.article for link in links], [link.match for link in links]
    graph = sparse.coo_array((np.ones(len(links)), np.array(ends, np.int64)), shape=(len(readings),) * 2)
    stories: dict[int, list[int]] = defaultdict(list)
    for place, story in enumerate(connected_components(graph, directed=False)[1].tolist()):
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
