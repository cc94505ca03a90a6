"""Batches of texts that report one event, drawn so that a batch holds events which look alike."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from samestory.records.dates import DAY
from samestory_training.data.dataset import Document
from samestory_training.evaluation import views

_OPENING_CHARS = 400
_LOOK_ALIKES = 3  # drawn with each event, from three times as many
_SAME_STORY = 0.4  # TF-IDF cosine of two events' centres
_HEADLINE_SHARE = 0.6
_OWN_LEAD_SHARE = 0.5


@dataclass(frozen=True)
class Batch:
    texts: list[str]  # one of each event, and then a second of each in the same order
    unsure: NDArray[np.bool_]  # event x event: they may be one, so they are not pushed apart


@dataclass(frozen=True)
class Drawing:
    share: float = 1  # of the batches, against the other sources' shares
    events: int = 24  # a batch
    # The TF-IDF cosine of a pair. Copies teach nothing, and in loose clusters the least alike are wrong.
    overlap: tuple[float, float] = (0, 0.8)
    days_apart: float = 0  # loose clusters that are alike and closer than this are often one story


class Events:
    """Documents without an `event` are events of their own, in which the title reports the lead."""

    def __init__(self, documents: Sequence[Document], drawing: Drawing) -> None:
        self.documents = documents
        self.drawing = drawing
        members = defaultdict(list)
        for index, document in enumerate(documents):
            members[document.event or document.id].append(index)
        self._events = [each for each in members.values() if len(each) > 1 or _has_lead(documents[each[0]])]
        if not self._events:
            return
        self._terms = term_weights().fit_transform(map(opening, documents))
        sums = [sparse.csr_matrix(np.ones(len(event))) @ self._terms[event] for event in self._events]
        self._centres = normalize(sparse.vstack(sums))
        self._days = np.array([_day([documents[index] for index in event]) for event in self._events])
        self._chances = np.sqrt([len(event) for event in self._events]).tolist()

    def __len__(self) -> int:
        return len(self._events)

    def batch(self, rng: random.Random) -> Batch:
        events = self._draw_events(rng)
        first, second = zip(*(self._draw_texts(self._events[event], rng) for event in events), strict=True)
        alike = (self._centres[events] @ self._centres[events].T).toarray() > _SAME_STORY
        close = np.abs(self._days[events][:, None] - self._days[events]) < self.drawing.days_apart
        return Batch([*first, *second], alike & close & ~np.eye(len(events), dtype=bool))

    def _draw_events(self, rng: random.Random) -> list[int]:
        size = min(self.drawing.events, len(self))
        drawn: dict[int, None] = {}
        while len(drawn) < size:
            [event] = rng.choices(range(len(self)), self._chances)
            likeness = self._centres @ self._centres[event].toarray()[0]
            likeness[np.abs(self._days - self._days[event]) < self.drawing.days_apart] = -1
            nearest = np.argsort(-likeness, kind="stable")[: 3 * _LOOK_ALIKES].tolist()
            drawn.update(dict.fromkeys([event, *rng.sample(nearest, min(_LOOK_ALIKES, len(nearest)))]))
        return list(drawn)[:size]

    def _draw_texts(self, members: list[int], rng: random.Random) -> tuple[str, str]:
        first = rng.choice(members)
        document, others = self.documents[first], [index for index in members if index != first]
        if _has_lead(document) and (not others or rng.random() < _OWN_LEAD_SHARE):
            return document.title, document.text[:_OPENING_CHARS]
        overlaps = self._terms[others] @ self._terms[first].toarray()[0]
        least, most = self.drawing.overlap
        fitting = np.compress((least <= overlaps) & (overlaps <= most), others).tolist()
        second = rng.choice(fitting or [others[overlaps.argmax()]])
        return _any_view(document, rng), _any_view(self.documents[second], rng)


def term_weights() -> TfidfVectorizer:
    """Words, or single characters where a script has no spaces."""
    pattern = r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]|[^\W\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]+"
    return TfidfVectorizer(sublinear_tf=True, token_pattern=pattern, stop_words="english", dtype=np.float32)


def headline(document: Document) -> str:
    return views.headline(document).title[:_OPENING_CHARS]


def opening(document: Document) -> str:
    return document.whole[:_OPENING_CHARS]


def _any_view(document: Document, rng: random.Random) -> str:
    return headline(document) if rng.random() < _HEADLINE_SHARE else opening(document)


def _has_lead(document: Document) -> bool:
    return bool(document.title and document.text)


def _day(documents: Sequence[Document]) -> float:
    days = [document.published.start / DAY for document in documents if document.published]
    return float(np.median(days)) if days else np.nan
