"""The links that hold a batch's stories together."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import minimum_spanning_tree

from samestory.stories.batch.neighbours import Indices
from samestory.stories.pairs import ScoredPairs


class Link(NamedTuple):
    article: int
    match: int
    probability: float


def links_by_words(pairs: ScoredPairs, labels: Indices, twins: Sequence[Sequence[int]]) -> list[Link]:
    """The links that hold each story together. A row of `pairs` is the first of a group of twins."""
    repeated = [row for row, group in enumerate(twins) if len(group) > 1]
    own = pairs.judge.weigh([(pairs.readings[row],) * 2 for row in repeated])["probability"]
    links = [
        Link(twin, twins[row][0], probability)
        for row, probability in zip(repeated, own.tolist(), strict=True)
        for twin in twins[row][1:]
    ]
    left, right = pairs.ends
    kept = _spanning(pairs, np.flatnonzero(pairs.is_link & (labels[left] == labels[right])))
    scored = zip(
        left[kept].tolist(), right[kept].tolist(), pairs.verdicts["probability"][kept].tolist(), strict=True
    )
    return links + [Link(twins[one][0], twins[other][0], probability) for one, other, probability in scored]


def _spanning(pairs: ScoredPairs, links: Indices) -> Indices:
    """Those of the links that are in the strongest forest. Of equals, the first is the stronger."""
    strongest_first = links[np.argsort(-pairs.verdicts["probability"][links], kind="stable")]
    left, right = (end[strongest_first] for end in pairs.ends)
    ranks = sparse.csr_array((np.arange(len(links)) + 1.0, (left, right)), shape=(len(pairs.readings),) * 2)
    return np.sort(strongest_first[minimum_spanning_tree(ranks).data.astype(np.int64) - 1])


def strongest_towards(roots: Iterable[int], links: Sequence[Link]) -> dict[int, Link]:
    """For each article but the roots, its link in the strongest tree that joins it to one."""
    neighbours: dict[int, list[tuple[float, int, Link]]] = defaultdict(list)
    for order, link in enumerate(links):
        neighbours[link.match].append((-link.probability, order, link))
        neighbours[link.article].append(
            (-link.probability, order, Link(link.match, link.article, link.probability))
        )
    tree: dict[int, Link] = {}
    for root in roots:
        frontier = sorted(neighbours.pop(root, []))
        while frontier:
            _, _, link = heapq.heappop(frontier)
            if link.article in neighbours:
                tree[link.article] = link
                for onward in neighbours.pop(link.article):
                    heapq.heappush(frontier, onward)
    return tree
