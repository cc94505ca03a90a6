"""Measures both levels on labelled feeds: stories, developments, and the alerts that a user would get."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samestory.records.article import Article
from samestory.scoring.judge import Judge
from samestory.stories.batch.grouping import group_articles
from samestory_training.data.dataset import Dataset, Document, Split
from samestory_training.evaluation.metrics import interval_of

FIGURES = ("stories", "developments", "alert_f1", "news_swallowed", "repeats_alerted")
_RESAMPLES = 1000
Labels = Sequence[Hashable]
Numbers = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Feed:
    """Articles that are grouped together, in order of arrival. Those without a label are not scored."""

    name: str
    documents: Sequence[Document]

    @property
    def articles(self) -> list[Article]:
        return [
            replace(Article.of(each.title, each.text, each.published), source=each.source)
            for each in self.documents
        ]

    @property
    def stories(self) -> Labels:
        return [each.event for each in self.documents]

    @property
    def developments(self) -> Labels:
        return [
            (each.event, each.development) if each.event and each.development else None
            for each in self.documents
        ]

    def grouped(self, judge: Judge) -> tuple[Labels, Labels]:
        """The story and the development that a batch gives each article."""
        ids = [str(place) for place in range(len(self.documents))]
        members = group_articles(judge, self.articles, ids).members
        return [each.story.name for each in members], [each.development.name for each in members]

    def tally(self, stories: Labels, developments: Labels, alerts: Sequence[bool] = ()) -> "Tally":
        """Without `alerts`, the first labelled article of each development that was found is one."""
        rows, true = numbered(self.stories), numbered(self.developments)
        if not alerts:
            scored = np.flatnonzero(true >= 0)
            alerts = np.isin(np.arange(len(true)), scored[_firsts(numbered(developments)[scored])]).tolist()
        sent = np.flatnonzero(np.array(alerts) & (true >= 0))
        counted = (np.setdiff1d(_firsts(true), np.flatnonzero(true < 0)), sent, sent[_firsts(true[sent])])
        columns = [
            *_b_cubed_terms(rows, numbered(stories)),
            *_b_cubed_terms(true, numbered(developments)),
            *(np.bincount(places, minlength=len(true)) for places in counted),
        ]
        sums = np.column_stack([np.bincount(rows + 1, column)[1:] for column in columns])
        return Tally(sums.astype(float))


@dataclass(frozen=True)
class Tally:
    """Sums for each true story, which is what an interval resamples."""

    sums: NDArray[np.float64]

    @classmethod
    def pooled(cls, tallies: Iterable["Tally"]) -> "Tally":
        return cls(np.concatenate([each.sums for each in tallies]))

    def figures(self) -> dict[str, float]:
        return dict(zip(FIGURES, _figures(self.sums.sum(axis=0)).tolist(), strict=True))

    def resampled(self, seed: int) -> NDArray[np.float64]:
        count = len(self.sums)
        draws = np.random.default_rng(seed).multinomial(count, np.full(count, 1 / count), _RESAMPLES)
        return _figures((draws @ self.sums).T)


def numbered(labels: Labels) -> Numbers:
    """A number for each label, and -1 for None."""
    numbers: dict[Hashable, int] = {}
    return np.array([-1 if label is None else numbers.setdefault(label, len(numbers)) for label in labels])


def feeds_of(dataset: Dataset, split: Split) -> list[Feed]:
    """One for each `part`, if the data set has development labels. Equal dates keep the file's order."""
    parts = defaultdict(list)
    for document in dataset.documents_in(split):
        parts[document.part].append(document)
    return [
        Feed(
            dataset.name,
            sorted(documents, key=lambda each: each.published.start if each.published else np.inf),
        )
        for documents in parts.values()
        if any(each.event and each.development for each in documents)
    ]


def evaluate_feeds(judge: Judge, feeds: Sequence[Feed]) -> dict[str, Any]:
    """The figures of `samestory evaluate --json` for the two levels."""
    tallies = defaultdict(list)
    for feed in feeds:
        tallies[feed.name].append(feed.tally(*feed.grouped(judge)))
    return with_intervals({name: Tally.pooled(each) for name, each in tallies.items()})


def with_intervals(tallies: Mapping[str, Tally]) -> dict[str, Any]:
    """Each set's figures, and their mean."""
    values = [np.array([*each.figures().values()]) for each in tallies.values()]
    resampled = [each.resampled(seed) for seed, each in enumerate(tallies.values())]

    def figures(values: NDArray[np.float64], resampled: NDArray[np.float64]) -> dict[str, Any]:
        return {
            name: {"value": round(float(value), 4), "interval": np.round(interval_of(draws), 4).tolist()}
            for name, value, draws in zip(FIGURES, values, resampled, strict=True)
        }

    return {
        "sets": dict(zip(tallies, map(figures, values, resampled), strict=True)),
        "mean": figures(np.mean(values, axis=0), np.mean(resampled, axis=0)),
    }


def _firsts(numbers: Numbers) -> Numbers:
    return np.unique(numbers, return_index=True)[1]


def _b_cubed_terms(true: Numbers, found: Numbers) -> NDArray[np.float64]:
    """By article: 1, its precision and its recall, or zeros if it has no label."""
    is_scored, terms = true >= 0, np.zeros((3, len(true)))
    true, found = true[is_scored], found[is_scored]
    both, in_found, in_true = (_sizes(each) for each in (true * (found.max() + 1) + found, found, true))
    terms[:, is_scored] = np.ones(len(true)), both / in_found, both / in_true
    return terms


def _sizes(numbers: Numbers) -> Numbers:
    _, places, counts = np.unique(numbers, return_inverse=True, return_counts=True)
    return counts[places]


def _figures(sums: NDArray[np.float64]) -> NDArray[np.float64]:
    stories, developments, (true, alerts, right) = np.split(np.maximum(sums, 1e-9), 3)
    b_cubed = [
        2 * precision * recall / (precision + recall) / size
        for size, precision, recall in (stories, developments)
    ]
    return np.array([*b_cubed, 2 * right / (true + alerts), 1 - right / true, 1 - right / alerts])
