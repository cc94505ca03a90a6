"""Which pairs are worth a labeller's time."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import DisjointSet

from samestory.records.dates import DAY
from samestory_training.corpus.periods import SHARES
from samestory_training.data.dataset import Document

Bin = Literal["positive", "hard", "easy"]
BINS: tuple[Bin, ...] = ("positive", "hard", "easy")
NO_TOPIC = "no topic"

_NEIGHBOURS = 20
_STRANGERS = 10
_BLOCK = 256  # rows of the similarity matrix in memory at once


@dataclass(frozen=True)
class Cutoffs:
    positive: float
    hard: float
    easy: float
    days: float

    def bin_of(self, a: Document, b: Document, proxy: float) -> Bin | None:
        is_close = not (a.published and b.published) or a.published.gap(b.published) <= self.days * DAY
        if proxy >= self.positive and is_close:
            return "positive"
        if proxy >= self.hard:
            return "hard"
        return "easy" if proxy < self.easy else None


@dataclass(frozen=True)
class Candidate:
    a: Document
    b: Document
    bin: Bin
    proxy: float

    @property
    def topic(self) -> str:
        return self.a.topic or NO_TOPIC


def select_pairs(
    documents: Sequence[Document], vectors: NDArray[np.float32], count: int, cutoffs: Cutoffs, seed: int
) -> list[Candidate]:
    """At most `count` pairs, a third from each bin, each within one split."""
    random = np.random.default_rng(seed)
    # No chain of chosen pairs joins the two articles of another, so no label follows from other labels.
    linked = DisjointSet(document.id for document in documents)
    chosen: list[Candidate] = []
    quotas = {split: int(share * count) for split, share in SHARES.items()}
    quotas["train"] += count - sum(quotas.values())
    for split, quota in quotas.items():
        rows = [
            row for row, document in enumerate(documents) if document.split == split and vectors[row].any()
        ]
        candidates = list(_candidates([documents[row] for row in rows], vectors[rows], cutoffs, random))
        shuffled = [candidates[place] for place in random.permutation(len(candidates))]
        # The bins take turns, so that one of them cannot link up all the articles before another starts.
        chosen += _in_turns(
            islice(_draw(name, shuffled, linked), len(range(place, quota, len(BINS))))
            for place, name in enumerate(BINS)
        )
    return chosen


def _candidates(
    documents: Sequence[Document], vectors: NDArray[np.float32], cutoffs: Cutoffs, random: np.random.Generator
) -> Iterator[Candidate]:
    """Each article with its nearest neighbours and a few random others."""
    size = len(documents)
    nearest = min(_NEIGHBOURS + 1, size)
    for start in range(0, size, _BLOCK):
        for a, proxies in enumerate(vectors[start : start + _BLOCK] @ vectors.T, start):
            neighbours = np.argpartition(proxies, -nearest)[-nearest:]
            for b in np.union1d(neighbours, random.integers(size, size=_STRANGERS)):
                proxy = float(proxies[b])
                if a != b and (name := cutoffs.bin_of(documents[a], documents[b], proxy)):
                    yield Candidate(documents[a], documents[b], name, proxy)


def _draw(name: Bin, candidates: Iterable[Candidate], linked: DisjointSet) -> Iterator[Candidate]:
    """The pairs of one bin, with the topics taking turns."""
    members = [candidate for candidate in candidates if candidate.bin == name]
    if name == "positive":
        members.sort(key=lambda candidate: -candidate.proxy)  # true positives are scarce, and mostly on top
    by_topic = defaultdict(list)
    for candidate in members:
        by_topic[candidate.topic].append(candidate)
    return _in_turns(_unlinked(each, linked) for each in by_topic.values())


def _unlinked(candidates: Iterable[Candidate], linked: DisjointSet) -> Iterator[Candidate]:
    """Lazy, so that only the pairs that are taken link their articles."""
    return (candidate for candidate in candidates if linked.merge(candidate.a.id, candidate.b.id))


def _in_turns(sources: Iterable[Iterator[Candidate]]) -> Iterator[Candidate]:
    """One from each source in turn, going on with the rest when one runs out."""
    waiting = deque(sources)
    while waiting:
        source = waiting.popleft()
        if candidate := next(source, None):
            yield candidate
            waiting.append(source)
