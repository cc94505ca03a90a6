"""A bundle from a base bundle and editors' corrections. Needs neither the base's training data nor torch."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from app.encoding.cache import Cache
from app.errors import InputError
from app.progress import say, track
from app.scoring.bundle import TaskModel, find_bundle, load_bundle
from app.scoring.classifier import Classifier, Doubles, probability_of
from app.scoring.features import Features
from app.scoring.scorer import Scorer
from app.text.content import Content
from training.corrections.adjusting import adjusted
from training.corrections.export import read_export
from training.corrections.lessons import lessons_of, untouched_pairs
from training.corrections.outcome import Outcome
from training.corrections.strictness import best_shift, shifted
from training.data.dataset import Pair
from training.evaluation.measuring import CACHE_BYTES
from training.evaluation.metrics import labels_of
from training.fitting.bundles import bundle_files, check_destination, write_bundle
from training.fitting.embeddings import open_embedders

_FOLDS = 5
_LESSON_WEIGHT = 1  # shared among its pairs: a merge of two large stories is still one decision
_UNTOUCHED_WEIGHT = 0.5  # of each pair
_PAIRS_AT_ONCE = 2048


@dataclass(frozen=True)
class _Rows:
    """Every pair, measured once."""

    pairs: list[Pair]
    lessons: NDArray[np.intp]  # each pair's lesson, or -1 for an untouched pair
    features: Features
    penalty: Doubles

    def log_odds(self, classifier: Classifier) -> Doubles:
        return classifier.log_odds(self.features) - self.penalty

    def teach(self, classifier: Classifier, used: NDArray[np.bool_], seed: int) -> Classifier:
        is_lesson = self.lessons >= 0
        sizes = np.bincount(self.lessons + 1)[self.lessons + 1]
        weights = np.where(is_lesson, _LESSON_WEIGHT / sizes, _UNTOUCHED_WEIGHT) * used
        return adjusted(classifier, self.features, self.penalty, labels_of(self.pairs), weights, seed)


def learn_from_corrections(
    base: str, export: Path, out: Path, device: str = "auto", seed: int = 0
) -> Outcome:
    """Writes the bundle to `out`. Raises InputError and SetupError."""
    check_destination(out)
    bundle = load_bundle(find_bundle(base))
    model = bundle.task("granular")
    collection = read_export(export)
    lessons = lessons_of(collection, seed)
    if not lessons:
        raise InputError(
            "no_corrections", f"the articles that the corrections in {export} joined or parted are all gone"
        )
    with open_embedders(bundle.encoders, device) as embedders:
        cache = Cache(CACHE_BYTES)

        def scorer_of(model: TaskModel) -> Scorer:
            return Scorer(replace(bundle, tasks={"granular": model}), embedders, cache)

        rows = _measure(scorer_of(model), lessons, untouched_pairs(collection, seed))
        everything = np.ones(len(rows.pairs), dtype=bool)
        fast = model.fast and rows.teach(model.fast, everything, seed)
        taught = replace(model, hybrid=rows.teach(model.hybrid, everything, seed), fast=fast)
        shift = best_shift(collection, lambda shift: scorer_of(shifted(taught, shift)), seed)
    say("Checking, with a fifth of the stories held out at a time")
    labels, threshold = labels_of(rows.pairs), model.settings.hybrid.threshold
    before = (probability_of(rows.log_odds(model.hybrid)) >= threshold) == labels
    after = (probability_of(_held_out_log_odds(model.hybrid, rows, seed) + shift) >= threshold) == labels
    outcome = Outcome.of(rows.lessons, before, after)
    # The base's figures are not this bundle's.
    record = {name: value for name, value in model.settings.metrics.items() if name not in ("valid", "test")}
    record["corrections"] = {"base": bundle.version, "shift": shift, **outcome.figures()}
    taught = shifted(replace(taught, settings=model.settings.model_copy(update={"metrics": record})), shift)
    write_bundle(out, bundle_files(bundle.encoder, {**bundle.tasks, "granular": taught}))
    return outcome


def _measure(scorer: Scorer, lessons: Sequence[list[Pair]], untouched: list[Pair]) -> _Rows:
    pairs = [pair for lesson in lessons for pair in lesson] + untouched
    places = [place for place, lesson in enumerate(lessons) for _ in lesson] + [-1] * len(untouched)
    parts = []
    for start in track(range(0, len(pairs), _PAIRS_AT_ONCE), f"Measuring {len(pairs):,} pairs"):
        chunk = pairs[start : start + _PAIRS_AT_ONCE]
        analyses = {
            side: scorer.analyse_content(Content(side.title, side.text), side.published)
            for side in dict.fromkeys(side for pair in chunk for side in (pair.a, pair.b))
        }
        parts.append(scorer.score([(analyses[pair.a], analyses[pair.b]) for pair in chunk]))
    features = {name: np.concatenate([part.features[name] for part in parts]) for name in parts[0].features}
    return _Rows(pairs, np.array(places), features, np.concatenate([part.gap_penalty for part in parts]))


def _held_out_log_odds(base: Classifier, rows: _Rows, seed: int) -> Doubles:
    """Each pair's, from trees that saw no article of the story that it is about."""
    sides = [(str(pair.a.event), str(pair.b.event)) for pair in rows.pairs]
    stories = sorted({story for pair in sides for story in pair})
    random.Random(seed).shuffle(stories)
    fold_of = {story: place % _FOLDS for place, story in enumerate(stories)}
    folds = np.array([(fold_of[a], fold_of[b]) for a, b in sides])
    log_odds = np.empty(len(folds))
    for fold in range(_FOLDS):
        taught = rows.teach(base, (folds != fold).all(axis=1), seed)
        np.copyto(log_odds, rows.log_odds(taught), where=folds[:, 0] == fold)
    return log_odds
