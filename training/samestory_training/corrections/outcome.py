"""What learning from corrections changed, on pairs that it had not seen."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samestory_training.evaluation.metrics import interval_of

FEWEST_TO_JUDGE = 30
_TOLERABLE_LOSS = 0.02  # of the untouched pairs, some of which are mistakes that nobody mended
_RESAMPLES = 1000


@dataclass(frozen=True)
class Outcome:
    """Shares of pairs that are decided as the collection has them: before, and after."""

    corrections: int
    corrected: tuple[float, float]  # each correction counts the same
    gain_interval: tuple[float, float]
    untouched_pairs: int
    untouched: tuple[float, float] | None

    @classmethod
    def of(cls, lessons: NDArray[np.intp], before: NDArray[np.bool_], after: NDArray[np.bool_]) -> "Outcome":
        """By pair: its correction (-1 for none), and whether it was decided rightly."""
        taught, usual = lessons >= 0, lessons < 0
        _, numbers, sizes = np.unique(lessons[taught], return_inverse=True, return_counts=True)
        was, now = (np.bincount(numbers, right[taught]) / sizes for right in (before, after))
        resamples = np.random.default_rng(0).choice(now - was, (_RESAMPLES, len(sizes))).mean(axis=1)
        low, high = interval_of(resamples)
        return cls(
            corrections=len(sizes),
            corrected=(_share(was), _share(now)),
            gain_interval=(round(low, 4), round(high, 4)),
            untouched_pairs=int(usual.sum()),
            untouched=(_share(before[usual]), _share(after[usual])) if usual.any() else None,
        )

    @property
    def is_gain(self) -> bool:
        return self._objection() is None

    def figures(self) -> dict[str, Any]:
        return asdict(self) | {"kept": self.is_gain}

    def report(self, title: str) -> str:
        rows = [(f"from {self.corrections:,} held-out corrections", self.corrected)]
        if self.untouched:
            rows.append((f"{self.untouched_pairs:,} that editors left alone", self.untouched))
        low, high = self.gain_interval
        objection = self._objection()
        return "\n".join(
            [
                f"{title}\n{'Pairs decided as in the collection':<40}{'before':>8}{'after':>8}",
                *(f"  {name:<38}{before:>8.1%}{after:>8.1%}" for name, (before, after) in rows),
                f"The change on corrections is between {100 * low:+.1f} and {100 * high:+.1f} points (95%).",
                f"{objection}, so the bundle keeps this as the base has it."
                if objection
                else "That is a gain.",
            ]
        )

    def _objection(self) -> str | None:
        if self.corrections < FEWEST_TO_JUDGE:
            return f"Too few corrections to judge: {self.corrections}, where it takes {FEWEST_TO_JUDGE}"
        if self.gain_interval[0] <= 0:
            return "That is no clear gain"
        gain = self.corrected[1] - self.corrected[0]
        if self.untouched and self.untouched[0] - self.untouched[1] > min(_TOLERABLE_LOSS, gain):
            return "It overturns too many pairs that were left alone"
        return None


def _share(values: NDArray[Any]) -> float:
    return round(float(values.mean()), 4)
