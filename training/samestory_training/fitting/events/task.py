"""Fits the same-event task."""

from collections.abc import Sequence
from dataclasses import replace

from samestory.analysis.article import WIDEST_WINDOW
from samestory.progress import say
from samestory.scoring.bundles.bundle import TaskModel
from samestory_training.data.dataset import Document
from samestory_training.fitting.classifying.calibration import headline_shift, with_headlines_shifted
from samestory_training.fitting.classifying.classifiers import choose_weight, fit_classifier
from samestory_training.fitting.events.features import EMBEDDING_FEATURES, FEW_FEATURES, LEXICAL_FEATURES
from samestory_training.fitting.events.recipes import DEPTH, Recipe, choose_recipe, precision_of
from samestory_training.fitting.events.rules import fit_cascade, fit_copy_rule, fit_gap_rule
from samestory_training.fitting.events.samples import explicable, made_up_samples, real_samples, untuned
from samestory_training.fitting.events.translations import as_if_translated
from samestory_training.fitting.paper import fit_paper
from samestory_training.fitting.task_models import FittedHybrid, task_model
from samestory_training.fitting.topics.learner import TOPIC_FEATURES, TopicLearner
from samestory_training.fitting.workbench import Sample, Workbench, pooled

_TOKEN_BUDGETS = (32, 48, 64, 128)
_BUDGET_TOLERANCE = 0.003  # of average precision, which a window half as costly may give up
_FEW_POSITIVES = 300
_MOST_PAIRS = 50_000  # of one data set


def fit_same_event(bench: Workbench, tuned: Sequence[Document] = ()) -> TaskModel:
    """`tuned` are the articles that the encoder was fine-tuned on: too easy for it to calibrate on."""
    say("Same event: fitting the paper's method")
    paper = fit_paper(bench, _MOST_PAIRS)
    say("Same event: measuring pairs")
    train_pairs = bench.pairs("train", _MOST_PAIRS)
    whole, short = real_samples(bench, train_pairs)
    valid, valid_short = real_samples(bench, bench.pairs("valid"))
    all_valid, made_up = valid + valid_short, made_up_samples(bench, train_pairs)
    real, invented, lexical = whole + short, list(made_up.values()), LEXICAL_FEATURES
    if sum(each.labels.sum() for each in whole) < _FEW_POSITIVES:
        lexical = {name: sign for name, sign in lexical.items() if name in FEW_FEATURES}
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
    recipe = choose_recipe(
        Recipe(real, invented, seed=bench.seed),
        directions,
        [each for each in valid if each.corpus in train_pairs] or valid,
    )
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
    model = replace(model, settings=model.settings.model_copy(update=rules), fast=fast)
    return _shifted(model, headline_shift(hybrid, held, model.settings.hybrid.threshold))


def _shifted(model: TaskModel, shift: float) -> TaskModel:
    """Both classifiers move together, so the band between them holds."""
    assert model.fast and model.settings.fast
    hybrid, fast = (with_headlines_shifted(each, shift) for each in (model.hybrid, model.fast))
    methods = {
        "hybrid": model.settings.hybrid.model_copy(update={"classifier": hybrid.settings}),
        "fast": model.settings.fast.model_copy(update={"classifier": fast.settings}),
    }
    return replace(model, settings=model.settings.model_copy(update=methods), hybrid=hybrid, fast=fast)


def _choose_budget(
    bench: Workbench, train: Sequence[Sample], valid: Sequence[Sample], weight: float
) -> tuple[int, dict[int, float]]:
    """The narrowest window that ranks validation pairs about as well as the best one."""
    if bench.has_fixed_window:
        return min(bench.max_tokens, WIDEST_WINDOW), {}
    scores = {}
    for max_tokens in sorted({min(budget, bench.max_tokens) for budget in _TOKEN_BUDGETS}):
        bench.embed([*train, *valid], max_tokens, weight)
        trial = fit_classifier(train, {**LEXICAL_FEATURES, **EMBEDDING_FEATURES}, DEPTH, bench.seed)
        scores[max_tokens] = precision_of(trial, valid)
    good_enough = max(scores.values()) - _BUDGET_TOLERANCE
    return min(tokens for tokens, score in scores.items() if score >= good_enough), scores
