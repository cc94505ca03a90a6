"""Sorts a batch's texts into groups of copies."""

from collections import defaultdict

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from app.stories.neighbours import Indices
from app.stories.pairs import ScoredPairs


def reprint_groups(pairs: ScoredPairs, stories: Indices | None = None) -> Indices:
    """A number for each text, shared by reprints and their reprints; within one story, if they are given."""
    left, right = pairs.ends
    kept = pairs.verdicts["is_reprint"]
    if stories is not None:
        kept = kept & (stories[left] == stories[right])
    graph = sparse.csr_array(
        (np.ones(kept.sum()), (left[kept], right[kept])), shape=(len(pairs.analyses),) * 2
    )
    return np.asarray(connected_components(graph, directed=False)[1], dtype=np.int64)


def copy_groups(pairs: ScoredPairs, stories: Indices) -> Indices:
    """The groups of reprints, with their excerpts.

    An excerpt joins one longer group and passes nothing on, or a quotation that two reports both
    contain would make them copies of each other.
    """
    groups = reprint_groups(pairs, stories)
    lengths = np.zeros(groups.max() + 1, np.int64)
    np.maximum.at(lengths, groups, [analysis.length for analysis in pairs.analyses])
    left, right = pairs.ends
    (kept,) = np.nonzero(
        pairs.verdicts["is_copy"] & (stories[left] == stories[right]) & (groups[left] != groups[right])
    )
    kept = kept[np.argsort(-pairs.verdicts["probability"][kept], kind="stable")]
    partners: dict[int, list[int]] = defaultdict(list)
    for one, other in zip(groups[left[kept]].tolist(), groups[right[kept]].tolist(), strict=True):
        partners[one].append(other)
        partners[other].append(one)
    sources, standing = np.arange(len(lengths)), set()
    for group in sorted(partners, key=lambda group: (-lengths[group], group)):
        sources[group] = next((other for other in partners[group] if other in standing), group)
        if sources[group] == group:
            standing.add(group)
    return np.asarray(sources[groups])
