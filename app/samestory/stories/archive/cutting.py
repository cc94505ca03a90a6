"""Cuts an archive into parts where its articles are least alike, so that a story lies within one part.

Groups grow by joining their closest neighbour, under a limit that doubles up to the size of a part. The
cluster holds the graph; the driver holds a label for each article.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samestory.progress import track
from samestory.stories.archive.runner import Parcel, Ref, Runner, rows_of, shuffle
from samestory.stories.batch.candidates import TERM_NEIGHBOURS
from samestory.stories.batch.neighbours import Indices, Neighbours

_EDGE = np.dtype([("row", "i4"), ("other", "i4"), ("weight", "f4")])
_RANKS_WEIGHED = 16
_SHARPNESS = 6  # a power of the cosine: one reworded headline outweighs dozens that share a word
_FIRST_LIMIT = 4
_ROUNDS_AT_FULL_SIZE = 8
_SHARE_GRANTED = 0.6  # of a round's wishes, so that a finished story does not grab a stranger early


def cut(runner: Runner, neighbours: Sequence[Ref], ties: Indices, part_size: int) -> Indices:
    """A part for each article. Only articles that are tied together can make one too large."""
    labels, sizes, relabelled = ties, np.bincount(ties), ties
    graph = [runner.run(_edges, table)[0] for table in neighbours]
    rounds = range(part_size.bit_length() + _ROUNDS_AT_FULL_SIZE)
    for limit in track([min(part_size, _FIRST_LIMIT << each) for each in rounds], "Cutting into parts"):
        new, size = runner.put(relabelled.astype(np.int32)), runner.put(sizes.astype(np.int32))
        moved = [runner.run(_relabel, edges, new, len(graph))[0] for edges in graph]
        shards = shuffle(runner, moved, len(graph))
        graph, asked = map(
            list, zip(*(runner.run(_wishes, size, limit, *each, results=2) for each in shards), strict=True)
        )
        wishes = np.concatenate([runner.get(each) for each in asked])
        if not len(wishes) and limit == part_size:
            break
        relabelled = _granted(wishes, sizes, limit)
        labels, sizes = relabelled[labels], np.bincount(relabelled, sizes).astype(np.int64)
    return _packed(sizes, part_size)[labels]


def _edges(neighbours: NDArray[Any]) -> NDArray[Any]:
    near = neighbours[(neighbours["rank"] < _RANKS_WEIGHED) | (neighbours["rank"] == TERM_NEIGHBOURS)]
    weights = np.maximum(near["cosine"].astype(np.float32), 0) ** _SHARPNESS
    return np.concatenate(
        [_table(near[a], near[b], weights) for a, b in (("row", "other"), ("other", "row"))]
    )


def _relabel(edges: NDArray[Any], labels: Indices, shards: int) -> Parcel:
    summed = _summed(_table(labels[edges["row"]], labels[edges["other"]], edges["weight"]))
    return summed["row"].astype(np.int64) % shards, summed


def _wishes(sizes: Indices, limit: int, *parcels: Parcel) -> tuple[NDArray[Any], NDArray[Any]]:
    """The edges of some groups, and the closest neighbour that each has room for."""
    edges = _summed(rows_of(parcels))
    fitting = edges[sizes[edges["row"]] + sizes[edges["other"]] <= limit]
    fitting["weight"] /= np.sqrt(sizes[fitting["row"]]) * np.sqrt(sizes[fitting["other"]])
    return edges, fitting[
        Neighbours.nearest(fitting["row"], np.arange(len(fitting)), fitting["weight"], 1).other
    ]


def _granted(wishes: NDArray[Any], sizes: Indices, limit: int) -> Indices:
    """A new label for each group, after the strongest wishes that still fit."""
    order = np.lexsort((wishes["row"], -wishes["weight"]))[: int(np.ceil(_SHARE_GRANTED * len(wishes)))]
    parents = np.arange(len(sizes))
    parent, size = parents.data, sizes.copy().data  # as quick to index as lists, in a fifth of the memory

    def root(group: int) -> int:
        while parent[group] != group:
            parent[group] = parent[parent[group]]
            group = parent[group]
        return group

    for one, other in zip(wishes["row"][order].data, wishes["other"][order].data, strict=True):
        one, other = root(one), root(other)
        if one != other and size[one] + size[other] <= limit:
            parent[one] = other
            size[other] += size[one]
    while not np.array_equal(parents, parents[parents]):
        parents = parents[parents]
    return np.unique(parents, return_inverse=True)[1]


def _packed(sizes: Indices, part_size: int) -> Indices:
    """Fills each part with the largest group that is left, and then with the smallest that fit."""
    order, parts = np.argsort(sizes, kind="stable"), np.empty(len(sizes), np.int64)
    totals = np.concatenate([[0], np.cumsum(sizes[order])])
    first, last, part = 0, len(order) - 1, 0
    while first <= last:
        room = max(part_size - sizes[order[last]], 0)
        end = min(int(totals.searchsorted(totals[first] + room, "right")) - 1, last)
        parts[order[first:end]] = parts[order[last]] = part
        first, last, part = end, last - 1, part + 1
    return parts


def _summed(edges: NDArray[Any]) -> NDArray[Any]:
    edges = edges[edges["row"] != edges["other"]]
    codes, places = np.unique(edges["row"].astype(np.int64) << 32 | edges["other"], return_inverse=True)
    return _table(codes >> 32, codes & 0xFFFFFFFF, np.bincount(places, edges["weight"], len(codes)))


def _table(row: NDArray[Any], other: NDArray[Any], weight: NDArray[Any]) -> NDArray[Any]:
    table = np.empty(len(row), _EDGE)
    table["row"], table["other"], table["weight"] = row, other, weight
    return table
