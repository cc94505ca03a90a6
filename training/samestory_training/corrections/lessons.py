"""Labelled pairs from an export: what each correction says, and what editors left as it was."""

import random
from collections.abc import Sequence
from itertools import islice
from typing import TypeVar

from samestory_training.corrections.export import Correction, Export
from samestory_training.data.dataset import Document, Pair
from samestory_training.data.neighbours import look_alikes
from samestory_training.data.pairing import event_pairs

Item = TypeVar("Item")
Lessons = list[tuple[int, Pair]]  # each pair with the number of its correction, or -1 if it was left alone
_ARTICLES_PER_CORRECTION = 4
_PARTNERS = 4  # for each of those, in the story that it joined and in the one that it left
_MOST_UNTOUCHED = 3000  # articles
_UNTOUCHED_PER_STORY = 5


def story_lessons(export: Export, seed: int) -> Lessons:
    taught = [(number, pair) for number, lesson in enumerate(lessons_of(export, seed)) for pair in lesson]
    return taught and taught + [(-1, pair) for pair in untouched_pairs(export, seed)]


def development_lessons(export: Export, seed: int) -> Lessons:
    """An article that was moved within its story, with members of its development and of the others."""
    rng = random.Random(seed)
    moved = {article.id for articles in export.inner_moves for article in articles}

    def pairs(article: Document, partners: int) -> list[Pair]:
        members = [
            each for each in export.stories[str(article.event)] if each.development and each != article
        ]
        own = [each for each in members if each.development == article.development]
        others = [each for each in members if each.development != article.development]
        return [
            Pair(article, each, side is own) for side in (own, others) for each in _some(side, partners, rng)
        ]

    taught = [
        (number, pair)
        for number, articles in enumerate(export.inner_moves)
        for article in _some(articles, _ARTICLES_PER_CORRECTION, rng)
        for pair in pairs(article, _PARTNERS)
    ]
    usual = [
        each
        for story in export.stories.values()
        for each in story
        if each.development and each.id not in moved
    ]
    untouched = (pair for article in _some(usual, _MOST_UNTOUCHED, rng) for pair in pairs(article, 1))
    return taught and taught + [(-1, pair) for pair in untouched if pair.b.id not in moved]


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
