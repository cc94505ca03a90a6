"""Fits the same-event task."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from app.progress import say
from app.scoring.analysis import WIDEST_WINDOW
from app.scoring.bundle import TaskModel
from app.scoring.classifier import Classifier
from training.data.dataset import Document
from training.fitting.calibration import HeldOut, calibrated, left_out_in_turn
from training.fitting.classifiers import Directions, choose_weight, fit_classifier, mean_precision
from training.fitting.event_rules import fit_cascade, fit_copy_rule, fit_gap_rule
from training.fitting.event_samples import explicable, made_up_samples, real_samples, untuned
from training.fitting.paper import fit_paper
from training.fitting.task_models import FittedHybrid, task_model
from training.fitting.topic_learner import TOPIC_FEATURES, TopicLearner
from training.fitting.translations import as_if_translated
from training.fitting.workbench import Sample, Workbench, pooled

# benchmarks/ablation.py measures each group on a corpus that was left out of training.
FEATURE_GROUPS: dict[str, Directions] = {
    "length": {"shorter_length": 0, "longer_length": 0},
    "whole text": {"tfidf_cosine": 1, "rare_cosine": 1, "common_cosine": 1, "present_cosine": 1},
    "leads and titles": {"lead_cosine": 1, "lead_most_found": 1, "head_least_found": 1, "head_most_found": 1},
    "names": {"name_cosine": 1, "lead_name_most_found": 1, "rare_name_cosine": 1, "rare_name_shared": 1},
    "numbers": {"number_cosine": 1, "lead_number_cosine": 1, "lead_number_shared": 1},
    "dates": {"weekday_cosine": 1, "weekday_conflict": -1, "month_cosine": 1},
    "word pairs": {"rare_pair_cosine": 1},
    "conflicts": {"lead_name_conflict": -1, "head_name_conflict": -1, "lead_number_conflict": -1},
    "templates": {"template_names": -1, "template_numbers": -1},
    "aliases": {
        "alias_cosine": 1,
        "alias_most_found": 1,
        "head_alias_most_found": 1,
        "name_alias_cosine": 1,
        "lead_name_alias_most_found": 1,
        "lead_name_alias_conflict": -1,
    },
    "series": {"other_serial": -1, "other_direction": -1},
}
EMBEDDING_FEATURES: Directions = {"embedding_cosine": 1, "interpolated": 1, "formula": -1}
_LEXICAL: Directions = {name: sign for group in FEATURE_GROUPS.values() for name, sign in group.items()}
DEPTH = 6
# The other recipe, for small data or text that is not news: shallow trees, and made-up pairs kept faint.
_PLAIN_DEPTH, _FAINT = 2, 0.05
_CLEAR_GAIN = 0.01  # of average precision; validation pairs hold few templates, so less would be chance
_TOKEN_BUDGETS = (32, 48, 64, 128)
_BUDGET_TOLERANCE = 0.003  # of average precision, which a window half as costly may give up
_MOST_PAIRS = 50_000  # of one data set


def fit_same_event(bench: Workbench, tuned: Sequence[Document] = ()) -> TaskModel:
    """`tuned` are the articles that the encoder was fine-tuned on: too easy for it to calibrate on."""
    say("Same event: fitting the paper's method")
    paper = fit_paper(bench, _MOST_PAIRS)
    say("Same event: measuring pairs")
    train_pairs = bench.pairs("train", _MOST_PAIRS)
    whole, short = real_samples(bench, train_pairs)
    valid, valid_short = real_samples(bench, bench.pairs("valid"), train_pairs.keys())
    all_valid, made_up = valid + valid_short, made_up_samples(bench, train_pairs)
    real, invented, lexical = whole + short, list(made_up.values()), _LEXICAL
    if bench.analyser.lexicon.pipeline.language_of:
        real += as_if_translated(real, bench.seed)
        invented += as_if_translated(invented, bench.seed)
        lexical = {**lexical, "crosses_languages": 0}

    say("Same event: choosing the token budget and w")
    max_tokens, by_budget = _choose_budget(bench, whole, valid, paper.settings.weight)
    weight, by_weight = choose_weight(bench, all_valid, max_tokens)
    bench.embed(real + invented + all_valid, max_tokens, weight)
    invented = [kept for kept in map(explicable, invented) if kept.pairs]

    # Where the articles also have topics, two different ones speak against one event.
    learner = TopicLearner(bench, max_tokens)
    topic_model = learner.fit(real + invented, all_valid)
    directions = {**lexical, **EMBEDDING_FEATURES, **(TOPIC_FEATURES if topic_model else {})}

    say("Same event: fitting hybrid and fast")
    recipe = _choose_recipe(real, invented, valid, directions, bench.seed)
    unseen = untuned(whole + short, tuned)
    hybrid, held = recipe.calibrated(directions, unseen, all_valid)
    fast, _ = recipe.calibrated(lexical, unseen, all_valid)
    metrics = {**by_weight, "hybrid_valid_by_tokens": {str(each): by_budget[each] for each in by_budget}}
    model = task_model(
        bench, paper, FittedHybrid(hybrid, held, max_tokens, weight, topic_model, learner.topics, metrics)
    )
    look_alikes = [each for each in invented if not each.labels.any()]
    rules = {
        "fast": fit_cascade(fast, hybrid, model.settings.hybrid.threshold, all_valid + look_alikes),
        "copies": fit_copy_rule(made_up.get("copies"), made_up.get("templates"), pooled(whole)),
        "gap": fit_gap_rule(hybrid, whole + short),
    }
    return replace(model, settings=model.settings.model_copy(update=rules), fast=fast)


@dataclass(frozen=True)
class _Recipe:
    samples: Sequence[Sample]
    depth: int
    seed: int

    def fit(self, directions: Directions, without: str | None = None) -> Classifier:
        samples = [each for each in self.samples if each.corpus != without]
        return fit_classifier(samples, directions, self.depth, self.seed)

    def calibrated(
        self, directions: Directions, train: Sequence[Sample], valid: Sequence[Sample]
    ) -> tuple[Classifier, list[HeldOut]]:
        trees = self.fit(directions)
        held = left_out_in_turn(trees, lambda corpus: self.fit(directions, corpus), train, valid)
        return calibrated(trees, held, by_kind=True), held


def _choose_recipe(
    real: Sequence[Sample],
    invented: Sequence[Sample],
    valid: Sequence[Sample],
    directions: Directions,
    seed: int,
) -> _Recipe:
    usual = _Recipe([*real, *invented], DEPTH, seed)
    faint = [replace(each, weights=each.weights * _FAINT) for each in invented]
    plain = _Recipe([*real, *faint], _PLAIN_DEPTH, seed)
    if _precision(plain.fit(directions), valid) <= _precision(usual.fit(directions), valid) + _CLEAR_GAIN:
        return usual
    say("Same event: made-up pairs do not suit this data, so they count for little")
    return plain


def _choose_budget(
    bench: Workbench, train: Sequence[Sample], valid: Sequence[Sample], weight: float
) -> tuple[int, dict[int, float]]:
    """The narrowest window that ranks validation pairs about as well as the best one."""
    if bench.has_fixed_window:
        return min(bench.max_tokens, WIDEST_WINDOW), {}
    scores = {}
    for max_tokens in sorted({min(budget, bench.max_tokens) for budget in _TOKEN_BUDGETS}):
        bench.embed([*train, *valid], max_tokens, weight)
        trial = fit_classifier(train, {**_LEXICAL, **EMBEDDING_FEATURES}, DEPTH, bench.seed)
        scores[max_tokens] = _precision(trial, valid)
    good_enough = max(scores.values()) - _BUDGET_TOLERANCE
    return min(tokens for tokens, score in scores.items() if score >= good_enough), scores


def _precision(classifier: Classifier, valid: Sequence[Sample]) -> float:
    return mean_precision(valid, [classifier.log_odds(each.features) for each in valid])
