"""Counts the archive's terms, and samples its vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samestory.stories.archive.runner import FAN, Ref, Runner, batches
from samestory.stories.archive.sketching import Sketch
from samestory.stories.batch.neighbours import Indices, rarity_among

_MOST_TERMS = 1 << 23  # the rarest beyond these count as seen once


@dataclass(frozen=True)
class Census:
    texts: int
    keys: Indices  # sorted
    counts: Indices
    centres: list[bytes]  # the sampled vectors

    def counts_of(self, keys: Indices) -> Indices:
        if not len(self.keys):
            return np.ones(len(keys), np.int64)
        places = self.keys.searchsorted(keys) % len(self.keys)
        return np.where(self.keys[places] == keys, self.counts[places], 1)

    def rarity_of(self, keys: Indices) -> NDArray[np.float32]:
        return rarity_among(max(self.texts, 1), self.counts_of(keys))


def take_census(runner: Runner, sketches: Sequence[Ref], entries: Sequence[Ref], sampled: Indices) -> Ref:
    """`sampled` are the numbers of the articles whose vectors are kept."""
    sample = runner.put(sampled)
    counted = [runner.run(_count, *block, sample)[0] for block in zip(sketches, entries, strict=True)]
    while len(counted) > 1:
        counted = [runner.run(_add, *some)[0] for some in batches(counted, FAN // 12)]
    return counted[0]


def searched(sketches: Sequence[Sketch | None], entries: NDArray[Any]) -> dict[int, Sketch]:
    """By number."""
    return {
        number: sketch
        for sketch, (number, is_searched, _) in zip(sketches, entries.tolist(), strict=True)
        if sketch and is_searched
    }


def _count(sketches: Sequence[Sketch | None], entries: NDArray[Any], sampled: Indices) -> Census:
    texts = searched(sketches, entries)
    keys = np.frombuffer(b"".join(each.keys for each in texts.values()), np.int64)
    centres = [texts[number].vector for number in sampled.tolist() if number in texts]
    return Census(len(texts), *np.unique(keys, return_counts=True), centres)


def _add(*parts: Census) -> Census:
    keys, places = np.unique(np.concatenate([each.keys for each in parts]), return_inverse=True)
    counts = np.bincount(places, np.concatenate([each.counts for each in parts])).astype(np.int64)
    kept = np.sort(np.argsort(-counts, kind="stable")[:_MOST_TERMS])
    centres = [centre for each in parts for centre in each.centres]
    return Census(sum(each.texts for each in parts), keys[kept], counts[kept], centres)
