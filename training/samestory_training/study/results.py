"""From what the methods produced to the figures of the two tables."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from samestory.tasks import Task
from samestory_training.data.dataset import SPLITS
from samestory_training.evaluation.metrics import (
    bootstrap_interval,
    bootstrap_scores,
    interval_of,
    labels_of,
    macro_f1,
)
from samestory_training.fitting.classifying.boosting import fit_on_score
from samestory_training.study.cells import Cell, NotRun
from samestory_training.study.methods import SWEPT
from samestory_training.study.problem import Problem, Similarities, Verdicts

WEIGHTS = (0.0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.0)


@dataclass(frozen=True)
class Score:
    macro_f1: float
    interval: tuple[float, float]
    valid_f1: float


@dataclass(frozen=True)
class TimedScore(Score):
    cpu_seconds: float
    wall_seconds: float


@dataclass(frozen=True)
class Gain:
    """A difference in macro-F1. Both sides see the same resamples, so its interval is the test of it."""

    difference: float
    interval: tuple[float, float]


@dataclass(frozen=True)
class Sweep:
    weights: tuple[float, ...]
    scores: list[Score]
    chosen: float  # on valid
    gain_over_embedding: Gain
    gain_over_tfidf: Gain


@dataclass(frozen=True)
class Row:
    task: Task
    data: str
    pairs: dict[str, int]
    methods: dict[str, TimedScore | NotRun]
    sweeps: dict[str, Sweep | NotRun]


def row_of(problem: Problem, cells: Mapping[str, Cell | NotRun], seed: int) -> Row:
    return Row(
        problem.task,
        problem.dataset.name,
        {split: len(problem.pairs(split)) for split in SPLITS},
        {name: _timed_score(problem, cell, seed) for name, cell in cells.items()},
        {name: _sweep(problem, cells["tfidf"], cells[name], seed) for name in SWEPT if name in cells},
    )


def interpolate(tfidf: Similarities, embedding: Similarities, weight: float) -> Similarities:
    splits = ((tfidf.train, embedding.train), (tfidf.valid, embedding.valid), (tfidf.test, embedding.test))
    return Similarities(*((weight * np.array(a) + (1 - weight) * np.array(b)).tolist() for a, b in splits))


def _decide(problem: Problem, output: Similarities | Verdicts, seed: int) -> Verdicts:
    if isinstance(output, Verdicts):
        return output
    train, valid = labels_of(problem.pairs("train")), labels_of(problem.pairs("valid"))
    classifier = fit_on_score(output.train, train, output.valid, valid, seed)
    return Verdicts((classifier.predict(output.test) >= classifier.threshold).tolist(), classifier.valid_f1)


def _score(problem: Problem, verdicts: Verdicts, seed: int) -> Score:
    pairs = problem.pairs("test")
    interval = bootstrap_interval(pairs, verdicts.test, seed)
    return Score(macro_f1(labels_of(pairs), verdicts.test), interval, verdicts.valid_f1)


def _timed_score(problem: Problem, cell: Cell | NotRun, seed: int) -> TimedScore | NotRun:
    if isinstance(cell, NotRun):
        return cell
    score = _score(problem, _decide(problem, cell.output, seed), seed)
    return TimedScore(score.macro_f1, score.interval, score.valid_f1, cell.cpu_seconds, cell.wall_seconds)


def _sweep(problem: Problem, tfidf: Cell | NotRun, embedding: Cell | NotRun, seed: int) -> Sweep | NotRun:
    if isinstance(embedding, NotRun):
        return embedding
    assert isinstance(tfidf, Cell) and isinstance(tfidf.output, Similarities)
    assert isinstance(embedding.output, Similarities)
    verdicts = [_decide(problem, interpolate(tfidf.output, embedding.output, w), seed) for w in WEIGHTS]
    best = int(np.argmax([each.valid_f1 for each in verdicts]))
    return Sweep(
        WEIGHTS,
        [_score(problem, each, seed) for each in verdicts],
        WEIGHTS[best],
        _gain(problem, verdicts[best], verdicts[0], seed),
        _gain(problem, verdicts[best], verdicts[-1], seed),
    )


def _gain(problem: Problem, new: Verdicts, old: Verdicts, seed: int) -> Gain:
    pairs = problem.pairs("test")
    return Gain(
        macro_f1(labels_of(pairs), new.test) - macro_f1(labels_of(pairs), old.test),
        interval_of(bootstrap_scores(pairs, new.test, seed) - bootstrap_scores(pairs, old.test, seed)),
    )
