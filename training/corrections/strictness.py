"""Keeps a taught model as ready to join articles as the collection is, now that editors have mended it."""

import random
from collections.abc import Callable
from dataclasses import replace

from app.progress import track
from app.records.article import Article
from app.scoring.bundle import TaskModel
from app.scoring.classifier import Classifier
from app.scoring.scorer import Scorer
from app.stories.grouping import group_articles
from app.stories.judge import Judge
from training.corrections.export import Export
from training.data.dataset import Document
from training.evaluation.metrics import b_cubed

_SHIFTS = (0, -0.25, 0.25, -0.5, 0.5, -0.75, -1)  # of the log-odds; the smallest wins a tie
_MOST_ARTICLES = 1500
_MOST_OF_A_STORY = 50


def best_shift(collection: Export, scorer_with: Callable[[float], Scorer], seed: int) -> float:
    """Corrections are a skewed sample of pairs, so what they teach is tried on whole stories."""
    documents = _some_stories(collection, seed)
    articles = [replace(Article.of(each.title, each.text), published=each.published) for each in documents]
    ids, stories = [each.id for each in documents], [each.event for each in documents]

    def agreement(shift: float) -> float:
        scorer = scorer_with(shift)
        judge = Judge.of(scorer, "fast" if scorer.bundle.task("granular").fast else "hybrid")
        members = group_articles(judge, articles, ids).members
        return b_cubed(stories, [member.story.name for member in members])

    return max(track(_SHIFTS, "Regrouping"), key=agreement)


def _some_stories(collection: Export, seed: int) -> list[Document]:
    """Those that a correction touched come first: an editor has looked at them."""
    touched = {
        story for each in collection.corrections for story in (*each.left, *(a.event for a in each.articles))
    }
    names = sorted(collection.stories)
    random.Random(seed).shuffle(names)
    names.sort(key=lambda name: name not in touched)
    return [each for name in names for each in collection.stories[name][:_MOST_OF_A_STORY]][:_MOST_ARTICLES]


def shifted(model: TaskModel, shift: float) -> TaskModel:
    def moved(classifier: Classifier) -> Classifier:
        offset = round(classifier.settings.offset + shift, 4)
        return replace(classifier, settings=classifier.settings.model_copy(update={"offset": offset}))

    hybrid, fast, settings = moved(model.hybrid), model.fast and moved(model.fast), model.settings
    changes = {
        "hybrid": settings.hybrid.model_copy(update={"classifier": hybrid.settings}),
        "fast": fast and settings.fast and settings.fast.model_copy(update={"classifier": fast.settings}),
    }
    return replace(model, settings=settings.model_copy(update=changes), hybrid=hybrid, fast=fast)
