"""Fits the same-event task."""

from collections.abc import Sequence
from dataclasses import replace

from app.progress import say
from app.scoring.bundle import TaskModel
from app.scoring.classifier import Classifier
from app.scoring.manifest import MethodSettings, TaskSettings
from training.fitting import classifiers
from training.fitting.classifiers import Directions, calibrated, fit_classifier, mean_precision
from training.fitting.event_rules import fit_cascade, fit_copy_rule, fit_gap_rule
from training.fitting.event_samples import made_up_samples, real_samples
from training.fitting.paper import fit_paper
from training.fitting.topic_learner import TOPIC_FEATURES, TopicLearner
from training.fitting.workbench import Sample, Workbench, pooled

# benchmarks/ablation.py measures each group on a corpus that was left out of training.
FEATURE_GROUPS: dict[str, Directions] = {
    "length": {"shorter_length": 0},
    "whole text": {"tfidf_cosine": 1, "rare_cosine": 1, "common_cosine": 1, "present_cosine": 1},
    "leads and titles": {"lead_cosine": 1, "lead_most_found": 1, "head_least_found": 1, "head_most_found": 1},
    "names": {"name_cosine": 1, "lead_name_most_found": 1, "rare_name_cosine": 1, "rare_name_shared": 1},
    "numbers": {"number_cosine": 1, "lead_number_cosine": 1, "lead_number_shared": 1},
    "dates": {"weekday_cosine": 1, "weekday_conflict": -1, "month_cosine": 1},
    "word pairs": {"rare_pair_cosine": 1},
    "conflicts": {"lead_name_conflict": -1, "head_name_conflict": -1, "lead_number_conflict": -1},
    "templates": {"template_names": -1, "template_numbers": -1},
}
EMBEDDING_FEATURES: Directions = {"embedding_cosine": 1, "interpolated": 1}
_LEXICAL: Directions = {name: sign for group in FEATURE_GROUPS.values() for name, sign in group.items()}
DEPTH = 6
# The other recipe, for small data or text that is not news: shallow trees, and made-up pairs kept faint.
_PLAIN_DEPTH, _FAINT = 2, 0.05
_CLEAR_GAIN = 0.01  # of average precision; validation pairs hold few templates, so less would be chance
_TOKEN_BUDGETS = (32, 48, 64, 128)
_BUDGET_TOLERANCE = 0.003  # of average precision, which a window half as costly may give up
_MOST_PAIRS = 50_000  # of one data set


def fit_same_event(bench: Workbench) -> TaskModel:
    say("Same event: fitting the paper's method")
    paper = fit_paper(bench, _MOST_PAIRS)
    say("Same event: measuring pairs")
    train_pairs = bench.pairs("train", _MOST_PAIRS)
    whole, short = real_samples(bench, train_pairs)
    valid, valid_short = real_samples(bench, bench.pairs("valid"))
    made_up = made_up_samples(bench, train_pairs)
    train = [*whole, *short, *made_up.values()]

    say("Same event: choosing the token budget and w")
    max_tokens, by_budget = _choose_budget(bench, whole, valid, paper.settings.weight)
    bench.embed(valid + valid_short, max_tokens, paper.settings.weight)
    weight, by_weight = classifiers.choose_weight(valid + valid_short)
    bench.embed(train + valid + valid_short, max_tokens, weight)

    # Where the articles also have topics, two different ones speak against one event.
    learner = TopicLearner(bench, max_tokens)
    topic_model = learner.fit(train, valid + valid_short)
    directions = {**_LEXICAL, **EMBEDDING_FEATURES, **(TOPIC_FEATURES if topic_model else {})}

    say("Same event: fitting hybrid and fast")
    depth = DEPTH
    hybrid = fit_classifier(train, directions, depth, bench.seed)
    faint = [*whole, *short, *(replace(each, weights=each.weights * _FAINT) for each in made_up.values())]
    plain = fit_classifier(faint, directions, _PLAIN_DEPTH, bench.seed)
    if _precision(plain, valid) > _precision(hybrid, valid) + _CLEAR_GAIN:
        say("Same event: made-up pairs do not suit this data, so they count for little")
        hybrid, train, depth = plain, faint, _PLAIN_DEPTH
    hybrid = calibrated(hybrid, valid)
    fast = calibrated(fit_classifier(train, _LEXICAL, depth, bench.seed), valid)
    threshold = classifiers.choose_threshold(hybrid, valid)
    settings = TaskSettings(
        paper=paper.settings,
        hybrid=MethodSettings(
            max_tokens=max_tokens, weight=weight, threshold=threshold, classifier=hybrid.settings
        ),
        fast=fit_cascade(fast, hybrid, threshold, valid + valid_short),
        copies=fit_copy_rule(made_up.get("copies"), made_up.get("templates"), pooled(whole)),
        gap=fit_gap_rule(hybrid, whole + short),
        topics=learner.topics if topic_model else None,
        base_rate=round(float(pooled(valid).labels.mean()), 4),
        metrics={
            **paper.metrics,
            "hybrid_valid_by_tokens": {str(tokens): score for tokens, score in by_budget.items()},
            "hybrid_valid_by_weight": {f"{each:g}": score for each, score in by_weight.items()},
        },
    )
    return TaskModel(
        settings,
        bench.analyser.vocabulary,
        bench.analyser.lexicon,
        paper.classifier,
        hybrid,
        fast,
        topic_model,
    )


def _choose_budget(
    bench: Workbench, train: Sequence[Sample], valid: Sequence[Sample], weight: float
) -> tuple[int, dict[int, float]]:
    """The narrowest window that ranks validation pairs about as well as the best one."""
    scores = {}
    for max_tokens in sorted({min(budget, bench.encoder.max_tokens) for budget in _TOKEN_BUDGETS}):
        bench.embed([*train, *valid], max_tokens, weight)
        trial = fit_classifier(train, {**_LEXICAL, **EMBEDDING_FEATURES}, DEPTH, bench.seed)
        scores[max_tokens] = _precision(trial, valid)
    good_enough = max(scores.values()) - _BUDGET_TOLERANCE
    return min(tokens for tokens, score in scores.items() if score >= good_enough), scores


def _precision(classifier: Classifier, valid: Sequence[Sample]) -> float:
    return mean_precision(valid, [classifier.log_odds(each.features) for each in valid])
