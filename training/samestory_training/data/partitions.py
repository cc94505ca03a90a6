"""Ways to choose the groups of articles that are held out from training."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from scipy.cluster.hierarchy import DisjointSet

from samestory_training.data.dataset import Split

Link = tuple[int, int]
Shares = Mapping[Split, float]  # of the held-out splits, in the order that they are filled

# A held-out region may touch this many times its share of the links, to keep enough of them whole.
_REACH = 1.5
_LARGEST_HELD_OUT_GROUP = 2  # times the split's share


def connected_groups(size: int, links: Iterable[Link]) -> list[int]:
    """For each of `size` items, a number that it shares with everything linked to it."""
    sets = DisjointSet(range(size))
    for a, b in links:
        sets.merge(a, b)
    numbers: dict[int, int] = {}
    return [numbers.setdefault(sets[item], len(numbers)) for item in range(size)]


def cut_in_order(order: Sequence[int], weights: Mapping[int, int], shares: Shares) -> dict[int, Split]:
    """Fills each held-out split from the front of `order`."""
    total, remaining = sum(weights.values()), iter(order)
    places: dict[int, Split] = {}
    for split, share in shares.items():
        filled = 0
        for group in remaining:
            weight = weights.get(group, 0)
            if weight <= _LARGEST_HELD_OUT_GROUP * share * total:
                places[group] = split
                filled += weight
            if filled >= share * total:
                break
    return places


def grow_regions(order: Sequence[int], links: Sequence[Link], shares: Shares) -> dict[int, Split]:
    """Grows each held-out split along the links, so that few of them end up between two splits."""
    neighbours: dict[int, list[int]] = defaultdict(list)
    for a, b in links:
        neighbours[a].append(b)
        neighbours[b].append(a)
    places: dict[int, Split] = {}
    for split, share in shares.items():
        free = [group for group in order if group not in places]
        places |= dict.fromkeys(_grow(free, neighbours, share * len(links)), split)
    return places


def _grow(free: Sequence[int], neighbours: Mapping[int, Sequence[int]], wanted_links: float) -> set[int]:
    """Keeps adding the group that has the largest part of its links into the region."""
    rank = {group: position for position, group in enumerate(free)}
    queue = [(0.0, position, group) for group, position in rank.items()]
    region: set[int] = set()
    inward: Counter[int] = Counter()
    inside = touched = 0.0
    while queue and inside < wanted_links and touched < _REACH * wanted_links:
        group = heapq.heappop(queue)[2]
        own = neighbours.get(group, ())
        if group in region or len(own) / 2 > _LARGEST_HELD_OUT_GROUP * wanted_links:
            continue
        region.add(group)
        inside += inward[group] + own.count(group) / 2
        touched += len(own) / 2
        for other in own:
            if other in rank and other not in region:
                inward[other] += 1
                heapq.heappush(queue, (-inward[other] / len(neighbours[other]), rank[other], other))
    return region
