"""The pairs of some articles that have been scored so far. Arrays, because there can be millions."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import reverse_cuthill_mckee

from samestory.memory import return_freed_memory
from samestory.parallel import side_by_side
from samestory.scoring.judge import VERDICT, Judge
from samestory.scoring.reading import Reading
from samestory.stories.batch.neighbours import Indices
from samestory.stories.pair_memory import recall

# Wraps a long loop, given what the loop does, so that a command can draw a bar.
Track = Callable[[range, str], Iterable[int]]
_PAIRS_PER_STEP = 2048
_PAIRS_PER_PASS = 200_000  # bounds the memory for sorting them
_MANY_PAIRS = 500_000  # their arrays leave holes of many megabytes as they grow


def untracked(steps: range, description: str) -> Iterable[int]:
    return steps


class ScoredPairs:
    def __init__(
        self, judge: Judge, readings: Sequence[Reading], track: Track = untracked, remembers: bool = False
    ) -> None:
        """`remembers` suits articles that will be compared again, as a collection's are."""
        self._remembers = remembers
        self.judge = judge
        self.readings = readings
        self.track = track
        self._codes: Indices = np.empty(0, np.int64)  # sorted
        self.verdicts = np.empty(0, VERDICT)

    @property
    def is_link(self) -> NDArray[np.bool_]:
        return np.asarray(self.verdicts["probability"] >= self.judge.threshold)

    @property
    def ends(self) -> Iterator[Indices]:
        """The lower and then the higher index of each pair: one at a time, which halves the memory."""
        for part in (np.floor_divide, np.remainder):
            yield part(self._codes, len(self.readings), out=np.empty(len(self._codes), np.int32))

    def score(self, left: Indices, right: Indices, purpose: str = "") -> NDArray[Any]:
        """The verdict on each pair. No pair goes to the scorer twice."""
        if len(left) > _PAIRS_PER_PASS:
            parts = (np.array_split(side, len(left) // _PAIRS_PER_PASS + 1) for side in (left, right))
            return np.concatenate(
                [self.score(one, other, purpose) for one, other in zip(*parts, strict=True)]
            )
        count = len(self.readings)
        codes = np.minimum(left, right, dtype=np.int64) * count + np.maximum(left, right)
        distinct = np.unique(codes, return_index=True)[0]  # asking for indices makes numpy sort, not hash
        is_seen = self._codes.searchsorted(distinct, "right") > self._codes.searchsorted(distinct)
        unseen = distinct[~is_seen]
        if len(unseen):
            self._add(unseen, purpose)
        return np.asarray(self.verdicts[self._codes.searchsorted(codes)])

    def _add(self, unseen: Indices, purpose: str) -> None:
        ends = np.divmod(unseen, len(self.readings))
        verdicts = (
            recall(self.judge, self.readings, *ends, self._weigh)
            if self._remembers
            else self._weigh(*ends, purpose)
        )
        places = self._codes.searchsorted(unseen)
        self._close_holes()
        self._codes = np.insert(self._codes, places, unseen)
        self._close_holes()
        self.verdicts = np.insert(self.verdicts, places, verdicts)
        self._close_holes()

    def _weigh(self, left: Indices, right: Indices, purpose: str = "") -> NDArray[Any]:
        order = _neighbours_together(left, right, len(self.readings))
        self._close_holes()

        def weigh(start: int) -> NDArray[Any]:
            step = order[start : start + _PAIRS_PER_STEP]
            one, other = (map(self.readings.__getitem__, end[step].tolist()) for end in (left, right))
            return self.judge.weigh(list(zip(one, other, strict=True)))

        starts, verdicts = range(0, len(left), _PAIRS_PER_STEP), np.empty(len(left), VERDICT)
        with closing(side_by_side(weigh, starts, self.judge.scorer.threads)) as steps:
            for start in self.track(starts, purpose):
                verdicts[order[start : start + _PAIRS_PER_STEP]] = next(steps)
        return verdicts

    def _close_holes(self) -> None:
        if len(self._codes) > _MANY_PAIRS:
            return_freed_memory()


def _neighbours_together(left: Indices, right: Indices, count: int) -> Indices:
    """An order of the pairs in which each step has few articles: fetching one costs as much as a pair."""
    if len(left) <= _PAIRS_PER_STEP:
        return np.arange(len(left))
    graph = sparse.csr_array((np.ones(len(left), bool), (left, right)), shape=(count, count))
    place = reverse_cuthill_mckee(graph).argsort()
    return np.asarray(np.minimum(place[left], place[right]).argsort())
