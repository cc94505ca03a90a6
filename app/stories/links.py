"""Names, for each article of a batch, the link that holds it in its story."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from app.stories.neighbours import Indices
from app.stories.pairs import ScoredPairs


class Link(NamedTuple):
    match: int
    probability: float


def links_towards(
    representatives: Iterable[int], pairs: ScoredPairs, labels: Indices, twins: Sequence[Sequence[int]]
) -> dict[int, Link]:
    """The strongest links that join each story into one tree, whose root is its representative."""
    left, right = pairs.ends
    kept = pairs.is_link & (labels[left] == labels[right])
    firsts = [group[0] for group in twins]
    edges = [
        (firsts[one], firsts[other], probability)
        for one, other, probability in zip(
            left[kept].tolist(),
            right[kept].tolist(),
            pairs.verdicts["probability"][kept].tolist(),
            strict=True,
        )
    ]
    repeated = [row for row, group in enumerate(twins) if len(group) > 1]
    verdicts = pairs.judge.compare([(pairs.analyses[row],) * 2 for row in repeated])
    for row, probability in zip(repeated, verdicts["probability"].tolist(), strict=True):
        edges += [(firsts[row], twin, probability) for twin in twins[row][1:]]
    neighbours: dict[int, list[tuple[float, int, int, int]]] = defaultdict(list)
    for order, (one, other, probability) in enumerate(edges):
        neighbours[one].append((-probability, order, other, one))
        neighbours[other].append((-probability, order, one, other))
    links: dict[int, Link] = {}
    for root in representatives:
        frontier = sorted(neighbours.pop(root, []))
        while frontier:
            weakness, _, article, match = heapq.heappop(frontier)
            if article in neighbours:
                links[article] = Link(match, -weakness)
                for edge in neighbours.pop(article):
                    heapq.heappush(frontier, edge)
    return links
