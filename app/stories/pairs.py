"""The pairs of one batch that have been scored so far. Arrays, because there can be millions."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from app.scoring.analysis import Analysis
from app.scoring.classifier import Doubles
from app.stories.judge import Judge
from app.stories.neighbours import Indices

# Wraps a long loop, given what the loop does, so that a command can draw a bar.
Track = Callable[[range, str], Iterable[int]]
_PAIRS_PER_STEP = 1024


def untracked(steps: range, description: str) -> Iterable[int]:
    return steps


class ScoredPairs:
    def __init__(self, judge: Judge, analyses: Sequence[Analysis], track: Track = untracked) -> None:
        self.judge = judge
        self.analyses = analyses
        self.track = track
        self._codes: Indices = np.empty(0, np.int64)  # sorted
        self.probability: Doubles = np.empty(0)
        self.is_copy = np.empty(0, np.bool_)

    @property
    def ends(self) -> tuple[Indices, Indices]:
        """The lower and the higher index of each pair."""
        return np.divmod(self._codes, len(self.analyses))

    def score(self, left: Indices, right: Indices, purpose: str) -> Doubles:
        """The probability of each pair. No pair goes to the scorer twice."""
        count, analyses = len(self.analyses), self.analyses
        codes = np.minimum(left, right) * count + np.maximum(left, right)
        distinct = np.unique(codes, return_index=True)[0]  # asking for indices makes numpy sort, not hash
        unseen = distinct[~np.isin(distinct, self._codes, assume_unique=True)]
        probability, is_copy = np.empty(len(unseen)), np.empty(len(unseen), np.bool_)
        for start in self.track(range(0, len(unseen), _PAIRS_PER_STEP), purpose):
            step = slice(start, start + _PAIRS_PER_STEP)
            pairs = [(analyses[code // count], analyses[code % count]) for code in unseen[step].tolist()]
            probability[step], is_copy[step] = self.judge.compare(pairs)
        places = self._codes.searchsorted(unseen)
        self._codes = np.insert(self._codes, places, unseen)
        self.probability = np.insert(self.probability, places, probability)
        self.is_copy = np.insert(self.is_copy, places, is_copy)
        return np.asarray(self.probability[self._codes.searchsorted(codes)])
