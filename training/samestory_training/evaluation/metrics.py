"""How well probabilities match labels."""

from collections import Counter
from collections.abc import Hashable, Sequence
from statistics import fmean, harmonic_mean

import numpy as np
from numpy.typing import ArrayLike, NDArray

from samestory_training.data.dataset import Pair

_RESAMPLES = 1000
_CALIBRATION_BINS = 10


def labels_of(pairs: Sequence[Pair]) -> NDArray[np.bool_]:
    return np.array([pair.label for pair in pairs], dtype=bool)


def macro_f1(labels: ArrayLike, predicted: ArrayLike) -> float:
    """The mean of the F1 scores of the two classes."""
    return float(_macro_f1_of_counts(_outcomes(labels, predicted).sum(axis=0)))


def macro_f1_by_threshold(
    labels: ArrayLike, probabilities: ArrayLike, thresholds: NDArray[np.float64]
) -> NDArray[np.float64]:
    truth, values = np.asarray(labels, dtype=bool), np.asarray(probabilities, dtype=float)
    missed = np.searchsorted(np.sort(values[truth]), thresholds)
    rejected = np.searchsorted(np.sort(values[~truth]), thresholds)
    counts = np.stack([rejected, (~truth).sum() - rejected, missed, truth.sum() - missed], axis=-1)
    return _macro_f1_of_counts(counts)


def best_threshold(labels: ArrayLike, probabilities: ArrayLike) -> float:
    return best_shared_threshold([(labels, probabilities)])


def b_cubed(events: Sequence[Hashable], stories: Sequence[Hashable]) -> float:
    """F1 of the mean share of an article's story that is its event, and the other way round."""
    cells = list(zip(events, stories, strict=True))
    both, event_sizes, story_sizes = Counter(cells), Counter(events), Counter(stories)
    precision = fmean(both[cell] / story_sizes[cell[1]] for cell in cells)
    recall = fmean(both[cell] / event_sizes[cell[0]] for cell in cells)
    return harmonic_mean([precision, recall])


def best_shared_threshold(
    sets: Sequence[tuple[ArrayLike, ArrayLike]], smoothing: int = 0, tolerance: float = 0
) -> float:
    """The threshold with the best mean macro-F1 over (labels, probabilities) sets; the middle one of a tie.

    `smoothing` averages over that many neighbours on each side, so that a lucky spike does not win.
    With a `tolerance`, it is the highest that comes so near the best.
    """
    thresholds = np.arange(1, 200) / 200
    scores = np.mean([macro_f1_by_threshold(*each, thresholds) for each in sets], axis=0)
    window = np.ones(2 * smoothing + 1)
    scores = np.convolve(np.pad(scores, smoothing, mode="edge"), window / len(window), mode="valid")
    best = np.flatnonzero(scores >= scores.max() - tolerance - 1e-12)
    return float(thresholds[best[-1 if tolerance else len(best) // 2]])


def bootstrap_scores(pairs: Sequence[Pair], predicted: ArrayLike, seed: int = 0) -> NDArray[np.float64]:
    """Macro-F1 of resamples of whole events, because the pairs of one event succeed or fail together."""
    _, groups = np.unique([pair.a.event or pair.a.id for pair in pairs], return_inverse=True)
    counts = np.zeros((groups.max() + 1, 4))
    np.add.at(counts, groups, _outcomes(labels_of(pairs), predicted))
    chances = np.full(len(counts), 1 / len(counts))
    draws = np.random.default_rng(seed).multinomial(len(counts), chances, size=_RESAMPLES)
    return _macro_f1_of_counts(draws.astype(float) @ counts)


def interval_of(scores: ArrayLike) -> tuple[float, float]:
    low, high = np.percentile(np.asarray(scores, dtype=float), [2.5, 97.5])
    return float(low), float(high)


def bootstrap_interval(pairs: Sequence[Pair], predicted: ArrayLike, seed: int = 0) -> tuple[float, float]:
    """The 95% interval of macro-F1."""
    return interval_of(bootstrap_scores(pairs, predicted, seed))


def precision_recall(labels: ArrayLike, predicted: ArrayLike) -> tuple[float | None, float | None]:
    """None where the figure is undefined: nothing predicted, or no positive pair."""
    _, false_alarms, missed, found = _outcomes(labels, predicted).sum(axis=0).tolist()
    return (
        found / (found + false_alarms) if found + false_alarms else None,
        found / (found + missed) if found + missed else None,
    )


def calibration_bins(labels: ArrayLike, probabilities: ArrayLike) -> list[tuple[float, float, int]]:
    """Mean probability, share of positives and size of each tenth of the scale that has pairs."""
    truth, values = np.asarray(labels, dtype=float), np.asarray(probabilities, dtype=float)
    bins = np.minimum((values * _CALIBRATION_BINS).astype(int), _CALIBRATION_BINS - 1)
    members = [bins == each for each in np.unique(bins)]
    return [(float(values[rows].mean()), float(truth[rows].mean()), int(rows.sum())) for rows in members]


def calibration_error(labels: ArrayLike, probabilities: ArrayLike, above: float = 0.1) -> float | None:
    """Expected calibration error among pairs given more than `above`; the easy negatives would hide it."""
    truth, values = np.asarray(labels), np.asarray(probabilities)
    bins = calibration_bins(truth[values > above], values[values > above])
    total = sum(size for _, _, size in bins)
    return sum(abs(said - seen) * size for said, seen, size in bins) / total if total else None


def brier_score(labels: ArrayLike, probabilities: ArrayLike) -> float:
    return float(np.mean((np.asarray(probabilities, dtype=float) - np.asarray(labels, dtype=float)) ** 2))


def _outcomes(labels: ArrayLike, predicted: ArrayLike) -> NDArray[np.float64]:
    """One row a pair, with a 1 under true negative, false positive, false negative or true positive."""
    return np.asarray(np.eye(4)[2 * np.asarray(labels, dtype=int) + np.asarray(predicted, dtype=int)])


def _macro_f1_of_counts(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    right = 2 * counts[..., [0, 3]]
    wrong = counts[..., [1]] + counts[..., [2]]
    return np.asarray((right / np.maximum(right + wrong, 1)).mean(axis=-1))
