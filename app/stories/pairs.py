"""The pairs of one batch that have been scored so far. Arrays, because there can be millions."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from app.scoring.reading import Reading
from app.stories.judge import VERDICT, Judge
from app.stories.neighbours import Indices

# Wraps a long loop, given what the loop does, so that a command can draw a bar.
Track = Callable[[range, str], Iterable[int]]
_PAIRS_PER_STEP = 2048


def untracked(steps: range, description: str) -> Iterable[int]:
    return steps


class ScoredPairs:
    def __init__(self, judge: Judge, readings: Sequence[Reading], track: Track = untracked) -> None:
        self.judge = judge
        self.readings = readings
        self.track = track
        self._codes: Indices = np.empty(0, np.int64)  # sorted
        self.verdicts = np.empty(0, VERDICT)

    @property
    def is_link(self) -> NDArray[np.bool_]:
        return np.asarray(self.verdicts["probability"] >= self.judge.threshold)

    @property
    def ends(self) -> tuple[Indices, Indices]:
        """The lower and the higher index of each pair."""
        return np.divmod(self._codes, len(self.readings))

    def score(self, left: Indices, right: Indices, purpose: str) -> NDArray[Any]:
        """The verdict on each pair. No pair goes to the scorer twice."""
        count, readings = len(self.readings), self.readings
        codes = np.minimum(left, right) * count + np.maximum(left, right)
        distinct = np.unique(codes, return_index=True)[0]  # asking for indices makes numpy sort, not hash
        unseen = distinct[~np.isin(distinct, self._codes, assume_unique=True)]
        verdicts = np.empty(len(unseen), VERDICT)
        for start in self.track(range(0, len(unseen), _PAIRS_PER_STEP), purpose):
            step = slice(start, start + _PAIRS_PER_STEP)
            pairs = [(readings[code // count], readings[code % count]) for code in unseen[step].tolist()]
            verdicts[step] = self.judge.weigh(pairs)
        places = self._codes.searchsorted(unseen)
        self._codes = np.insert(self._codes, places, unseen)
        self.verdicts = np.insert(self.verdicts, places, verdicts)
        return np.asarray(self.verdicts[self._codes.searchsorted(codes)])
