"""Keeps a taught model as ready to join articles as the collection is, now that editors have mended it."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace

from samestory.progress import track
from samestory.scoring.bundles.bundle import TaskModel
from samestory.scoring.judge import Judge
from samestory.scoring.scorer import Scorer
from samestory_training.corrections.export import Export
from samestory_training.data.dataset import Document
from samestory_training.evaluation.feeds import Feed
from samestory_training.evaluation.metrics import b_cubed

_SHIFTS = (0, -0.25, 0.25, -0.5, 0.5, -0.75, -1)  # of the log-odds; the smallest wins a tie
_MOST_ARTICLES = 1500
_MOST_OF_A_STORY = 50


def best_shift(collection: Export, scorer_with: Callable[[float], Scorer], seed: int) -> float:
    """Corrections are a skewed sample of pairs, so what they teach is tried on whole stories."""
    feed = Feed("export", _some_stories(collection, seed))

    def agreement(shift: float) -> float:
        scorer = scorer_with(shift)
        judge = Judge.of(scorer, "fast" if scorer.bundle.task("granular").fast else "hybrid")
        return b_cubed(feed.stories, feed.grouped(judge)[0])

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


def shifted(model: TaskModel, names: Sequence[str], shift: float) -> TaskModel:
    """With the log-odds of these classifiers moved. Each has one name in the model and in its settings."""
    for name in names:
        classifier = getattr(model, name)
        moved = classifier.settings.model_copy(
            update={"offset": round(classifier.settings.offset + shift, 4)}
        )
        part = getattr(model.settings, name).model_copy(update={"classifier": moved})
        settings = model.settings.model_copy(update={name: part})
        model = replace(model, settings=settings, **{name: replace(classifier, settings=moved)})
    return model
