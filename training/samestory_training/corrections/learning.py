"""A bundle from a base bundle and editors' corrections. Needs neither the base's training data nor torch."""

import random
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from samestory.errors import InputError
from samestory.progress import say
from samestory.scoring.bundles.bundle import TaskModel, find_bundle, load_bundle
from samestory.scoring.bundles.classifier import Classifier, Doubles, log_odds_of, probability_of
from samestory.scoring.scorer import Scorer
from samestory_training.corrections.adjusting import adjusted
from samestory_training.corrections.export import Export, read_export
from samestory_training.corrections.measuring import Part, Rows, measure
from samestory_training.corrections.outcome import Outcome
from samestory_training.corrections.strictness import best_shift, shifted
from samestory_training.evaluation.metrics import labels_of
from samestory_training.fitting.bundles import bundle_files, check_destination, write_bundle
from samestory_training.fitting.embeddings import open_embedders, scorers

_TITLES = {"hybrid": "Same event", "story": "Stories of short articles", "development": "Developments"}
_FOLDS = 5
_LESSON_WEIGHT = 1  # shared among its pairs: a merge of two large stories is still one decision
_UNTOUCHED_WEIGHT = 0.5  # of each pair


def learn_from_corrections(
    base: str, export: Path, out: Path, device: str = "auto", seed: int = 0
) -> dict[Part, Outcome]:
    """Writes a bundle to `out`, in which only what gained has changed. Raises InputError and SetupError."""
    check_destination(out)
    bundle = load_bundle(find_bundle(base))
    model, collection = bundle.task("granular"), read_export(export)
    outcomes: dict[Part, Outcome] = {}
    with open_embedders(bundle.encoders, device) as embedders:
        scorer_of = scorers(bundle, embedders)
        for part, rows in measure(scorer_of(model), collection, seed).items():
            taught, outcomes[part] = _learn(scorer_of, model, part, rows, collection, seed)
            model = taught if outcomes[part].is_gain else model
    if not outcomes:
        raise InputError(
            "no_corrections",
            f"the articles that the corrections in {export} joined or parted are all gone, "
            f"or of a kind that {bundle.name} cannot learn from",
        )
    record = dict(model.settings.metrics)
    if model.hybrid is not bundle.task("granular").hybrid:  # the base's figures are no longer this bundle's
        record = {name: value for name, value in record.items() if name not in ("valid", "test")}
    record["corrections"] = {"base": bundle.version, **{part: outcomes[part].figures() for part in outcomes}}
    model = replace(model, settings=model.settings.model_copy(update={"metrics": record}))
    write_bundle(out, bundle_files(bundle.encoder, {**bundle.tasks, "granular": model}))
    return outcomes


def corrections_summary(outcomes: Mapping[Part, Outcome]) -> str:
    return "\n\n".join(outcome.report(_TITLES[part]) for part, outcome in outcomes.items())


def _learn(
    scorer_of: Callable[[TaskModel], Scorer],
    model: TaskModel,
    part: Part,
    rows: Rows,
    collection: Export,
    seed: int,
) -> tuple[TaskModel, Outcome]:
    base, threshold = getattr(model, part), getattr(model.settings, part).threshold
    # `hybrid` must stay calibrated. The others are there to decide, so their threshold counts as even odds.
    aimed = rows if part == "hybrid" else replace(rows, penalty=rows.penalty + log_odds_of(threshold))
    everything = np.ones(len(rows.pairs), dtype=bool)
    names = [part, "fast"] if part == "hybrid" and model.fast else [part]
    taught = replace(model, **{name: _teach(getattr(model, name), aimed, everything, seed) for name in names})  # type: ignore[arg-type]
    shift = 0.0
    if part == "hybrid":
        shift = best_shift(collection, lambda shift: scorer_of(shifted(taught, names, shift)), seed)
    say("Checking, with a fifth of the stories held out at a time")
    before, after = (
        (probability_of(log_odds - rows.penalty) >= threshold) == labels_of(rows.pairs)
        for log_odds in (base.log_odds(rows.features), _held_out_log_odds(base, aimed, seed) + shift)
    )
    return shifted(taught, names, shift), Outcome.of(rows.lessons, before, after)


def _teach(classifier: Classifier, rows: Rows, used: NDArray[np.bool_], seed: int) -> Classifier:
    sizes = np.bincount(rows.lessons + 1)[rows.lessons + 1]
    weights = np.where(rows.lessons >= 0, _LESSON_WEIGHT / sizes, _UNTOUCHED_WEIGHT) * used
    return adjusted(classifier, rows.features, rows.penalty, labels_of(rows.pairs), weights, seed)


def _held_out_log_odds(base: Classifier, rows: Rows, seed: int) -> Doubles:
    """Each pair's, from trees that saw no article of the story that it is about."""
    sides = [(str(pair.a.event), str(pair.b.event)) for pair in rows.pairs]
    stories = sorted({story for pair in sides for story in pair})
    random.Random(seed).shuffle(stories)
    fold_of = {story: place % _FOLDS for place, story in enumerate(stories)}
    folds = np.array([(fold_of[a], fold_of[b]) for a, b in sides])
    log_odds = np.empty(len(folds))
    for fold in range(_FOLDS):
        taught = _teach(base, rows, (folds != fold).all(axis=1), seed)
        np.copyto(log_odds, taught.log_odds(rows.features), where=folds[:, 0] == fold)
    return log_odds
