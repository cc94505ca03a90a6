"""Fits the two levels on top of a same-event model: stories of short articles, and developments."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from samestory.encoding.encoder import EncoderSpec
from samestory.errors import InputError
from samestory.progress import say, track
from samestory.scoring.bundles.bundle import Bundle, TaskModel
from samestory.scoring.bundles.manifest import LevelSettings
from samestory.scoring.judge import Judge
from samestory.scoring.levels.story import is_short
from samestory.scoring.reading import Reading
from samestory.scoring.scorer import Scorer
from samestory.stories.batch.preparing import prepared
from samestory.stories.developments import develop
from samestory.stories.pairs import untracked
from samestory_training.data.dataset import Dataset, Split
from samestory_training.data.splitting import ensure_validation
from samestory_training.evaluation.feeds import Feed, Labels, Tally, feeds_of
from samestory_training.fitting.levels.development import (
    DEVELOPMENT_FEATURES,
    development_examples,
    places_by_story,
)
from samestory_training.fitting.levels.story import STORY_FEATURES, story_examples
from samestory_training.fitting.levels.trees import directions_of, fit_trees
from samestory_training.fitting.levels.turns import TURNS
from samestory_training.fitting.provenance import Credit, source_of

STORY_ROUNDS, DEVELOPMENT_ROUNDS = 100, 250
_STORY_THRESHOLDS = (0.1, 0.125, 0.15, 0.175, 0.2, 0.25, 0.3)
_DEVELOPMENT_THRESHOLDS = (0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6)
# Of thresholds this near the best, the highest is taken: joining too much swallows news, the worse error.
_TOLERANCE = 0.004


@dataclass(frozen=True)
class _Fitter:
    scorer_of: Callable[[TaskModel], Scorer]
    base: TaskModel
    train: Sequence[Feed]
    valid: Sequence[Feed]
    seed: int = 0

    def fit(self) -> TaskModel:
        """Keeps a level of the base that does better on `valid`. Raises InputError."""
        model = self.base
        # Between long articles, the same-event model says what a story is.
        if np.mean([is_short(each) for feed in self.train for each in self._readings[feed]]) > 0.5:
            model = _better("stories", model, self._with_stories(), self._story_score)
        score = partial(self._development_score, self._stories(model, self.valid))
        return _better("developments", model, self._with_developments(model), score)

    def _with_stories(self) -> TaskModel:
        say("Fitting stories")
        scorer = self.scorer_of(self.base)
        examples = [
            each
            for feed in self.train
            for each in story_examples(scorer, feed, self._readings[feed], self.seed)
        ]
        trees = fit_trees(examples, directions_of(STORY_FEATURES), STORY_ROUNDS, self.seed)

        def at(threshold: float) -> TaskModel:
            level = LevelSettings(classifier=trees.settings, threshold=threshold)
            return replace(
                self.base, story=trees, settings=self.base.settings.model_copy(update={"story": level})
            )

        return at(_chosen(_STORY_THRESHOLDS, lambda threshold: self._story_score(at(threshold))))

    def _with_developments(self, model: TaskModel) -> TaskModel:
        say("Fitting developments")
        scorer = self.scorer_of(model)
        stories = self._stories(model, (*self.train, *self.valid))
        examples = [
            each
            for feed in self.train
            for each in development_examples(scorer, feed, self._readings[feed], stories[feed], self.seed)
        ]
        trees = fit_trees(examples, directions_of(DEVELOPMENT_FEATURES), DEVELOPMENT_ROUNDS, self.seed)

        def at(threshold: float) -> TaskModel:
            level = LevelSettings(classifier=trees.settings, threshold=threshold, turns=TURNS)
            settings = model.settings.model_copy(update={"development": level})
            return replace(model, development=trees, settings=settings)

        return at(
            _chosen(
                _DEVELOPMENT_THRESHOLDS, lambda threshold: self._development_score(stories, at(threshold))
            )
        )

    def _stories(self, model: TaskModel, feeds: Sequence[Feed]) -> dict[Feed, Labels]:
        return {feed: feed.grouped(Judge.of(self.scorer_of(model)))[0] for feed in feeds}

    def _story_score(self, model: TaskModel) -> float:
        found = self._stories(model, self.valid).items()
        return Tally.pooled(feed.tally(stories, stories) for feed, stories in found).figures()["stories"]

    def _development_score(self, stories: Mapping[Feed, Labels], model: TaskModel) -> float:
        judge = Judge.of(self.scorer_of(model))
        figures = Tally.pooled(
            feed.tally(stories[feed], _developed(judge, self._readings[feed], stories[feed]))
            for feed in self.valid
        ).figures()
        return (figures["developments"] + figures["alert_f1"]) / 2

    @cached_property
    def _readings(self) -> dict[Feed, list[Reading]]:
        scorer = self.scorer_of(self.base)
        return {feed: prepared(scorer, feed.articles, untracked) for feed in (*self.train, *self.valid)}


def fit_levels(
    scorer_of: Callable[[TaskModel], Scorer],
    base: TaskModel,
    datasets: Sequence[Dataset],
    seed: int,
    credits: Mapping[str, Credit],
) -> TaskModel:
    """Raises InputError."""
    if not base.lexicon.pipeline.cue_of:
        raise InputError("invalid_option", "--base is too old for development labels; use `news` or `world`")
    datasets = ensure_validation(datasets, "granular", seed)
    splits: tuple[Split, ...] = ("train", "valid")
    train, valid = ([feed for each in datasets for feed in feeds_of(each, split)] for split in splits)
    if not (train and valid):
        raise InputError(
            "too_few_pairs", "the train and valid splits both need articles with a `development`"
        )
    model = _Fitter(scorer_of, base, train, valid, seed).fit()
    sources = {"sources": [source_of(each, "granular", seed, credits) for each in datasets]}
    levels = {"story": model.settings.story, "development": model.settings.development}
    fitted = {
        name: level.model_copy(update=sources)
        for name, level in levels.items()
        if level and level is not getattr(base.settings, name)
    }
    return replace(model, settings=model.settings.model_copy(update=fitted))


def with_developments_of(base: Bundle, model: TaskModel, encoder: EncoderSpec) -> TaskModel:
    """A new same-event model keeps the base's developments, if it reads and embeds as the base did."""
    old = base.tasks.get("granular")
    if not old or (base.encoder, old.delta, old.settings.pipeline) != (
        encoder,
        model.delta,
        model.settings.pipeline,
    ):
        return model
    settings = model.settings.model_copy(update={"development": old.settings.development})
    return replace(model, development=old.development, settings=settings)


def _better(level: str, base: TaskModel, fitted: TaskModel, score: Callable[[TaskModel], float]) -> TaskModel:
    before, after = score(base), score(fitted)
    kept = "" if after > before else ", so that is left out"
    say(f"On valid, {level} score {before:.3f} as they were and {after:.3f} as fitted{kept}")
    return fitted if after > before else base


def _chosen(thresholds: Sequence[float], score: Callable[[float], float]) -> float:
    scores = {threshold: score(threshold) for threshold in track(thresholds, "Choosing a threshold")}
    return max(threshold for threshold in scores if scores[threshold] >= max(scores.values()) - _TOLERANCE)


def _developed(judge: Judge, readings: Sequence[Reading], stories: Labels) -> Labels:
    numbers: dict[int, int] = {}
    for places in places_by_story(stories):
        numbers |= zip(places, develop(judge, [readings[place] for place in places]), strict=True)
    return [(story, numbers[place]) for place, story in enumerate(stories)]
