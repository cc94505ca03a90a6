"""Labelled pairs from an export: what each correction says, and what editors left as it was."""

import random
from collections.abc import Sequence
from itertools import islice
from typing import TypeVar

from training.corrections.export import Correction, Export
from training.data.dataset import Document, Pair
from training.data.neighbours import look_alikes
from training.data.pairing import event_pairs

Item = TypeVar("Item")
_ARTICLES_PER_CORRECTION = 4
_PARTNERS = 4  # for each of those, in the story that it joined and in the one that it left
_MOST_UNTOUCHED = 3000  # articles
_UNTOUCHED_PER_STORY = 5


def lessons_of(export: Export, seed: int) -> list[list[Pair]]:
    """Each correction's pairs. Labels follow today's stories, so a reversed one teaches nothing wrong."""
    rng = random.Random(seed)
    lessons = [_lesson(export, correction, rng) for correction in export.corrections]
    return [lesson for lesson in lessons if lesson]


def untouched_pairs(export: Export, seed: int) -> list[Pair]:
    """Corrections are all mistakes. Without the usual cases they would teach the opposite mistakes."""
    rng = random.Random(seed)
    corrected = {document.id for correction in export.corrections for document in correction.articles}
    documents: list[Document] = []
    for members in _some(list(export.stories.values()), _MOST_UNTOUCHED, rng):
        documents += _some([each for each in members if each.id not in corrected], _UNTOUCHED_PER_STORY, rng)
    del documents[_MOST_UNTOUCHED:]
    pairs = event_pairs(documents, seed, per_event=4, hard=0, easy=1)
    alike = islice(look_alikes(documents, rng), len(documents) + len(pairs) // 2)
    return pairs + [Pair(documents[a], documents[b], False) for a, b in alike]


def _lesson(export: Export, correction: Correction, rng: random.Random) -> list[Pair]:
    moved = {document.id for document in correction.articles}
    pairs = []
    for article in _some(correction.articles, _ARTICLES_PER_CORRECTION, rng):
        story = export.stories[str(article.event)]
        # Articles that were put in a new story together have only each other.
        joined = [each for each in story if each.id not in moved] or [
            each for each in story if each != article
        ]
        left = [each for name in sorted(correction.left - {article.event}) for each in export.stories[name]]
        pairs += [Pair(article, other, True) for other in _some(joined, _PARTNERS, rng)]
        pairs += [Pair(article, other, False) for other in _some(left, _PARTNERS, rng)]
    return pairs


def _some(items: Sequence[Item], most: int, rng: random.Random) -> list[Item]:
    return rng.sample(items, min(most, len(items)))
