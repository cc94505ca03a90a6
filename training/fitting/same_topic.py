"""Fits the same-topic task."""

from collections.abc import Sequence

from app.progress import say
from app.scoring.analysis import WIDEST_WINDOW
from app.scoring.bundle import TaskModel
from app.scoring.manifest import MethodSettings, TaskSettings
from training.data.dataset import Dataset
from training.fitting import classifiers
from training.fitting.classifiers import Directions, calibrated, fit_classifier
from training.fitting.paper import fit_paper
from training.fitting.topic_learner import TOPIC_FEATURES, TopicLearner
from training.fitting.workbench import Workbench, pooled

_COSINES: Directions = {"embedding_cosine": 1, "tfidf_cosine": 1, "interpolated": 1}
_DEPTH = 2
_MOST_PAIRS = 3000  # of one data set; the classifier over them has five features


def fit_same_topic(bench: Workbench, all_data: Sequence[Dataset]) -> TaskModel:
    say("Same topic: fitting the paper's method")
    paper = fit_paper(bench, _MOST_PAIRS)
    max_tokens = min(WIDEST_WINDOW, bench.encoder.max_tokens)
    train, valid = (
        [bench.sample(name, pairs) for name, pairs in bench.pairs(split, _MOST_PAIRS).items()]
        for split in ("train", "valid")
    )
    bench.embed(valid, max_tokens, paper.settings.weight)
    weight, by_weight = classifiers.choose_weight(valid)
    bench.embed(train + valid, max_tokens, weight)

    learner = TopicLearner(bench, max_tokens)
    topic_model = learner.fit(train, valid, all_data)
    directions = {**_COSINES, **TOPIC_FEATURES} if topic_model else _COSINES
    hybrid = calibrated(fit_classifier(train, directions, _DEPTH, bench.seed), valid)
    threshold = classifiers.choose_threshold(hybrid, valid)
    settings = TaskSettings(
        paper=paper.settings,
        hybrid=MethodSettings(
            max_tokens=max_tokens, weight=weight, threshold=threshold, classifier=hybrid.settings
        ),
        topics=learner.topics if topic_model else None,
        base_rate=round(float(pooled(valid).labels.mean()), 4),
        metrics={
            **paper.metrics,
            "hybrid_valid_by_weight": {f"{w:g}": score for w, score in by_weight.items()},
        },
    )
    analyser = bench.analyser
    return TaskModel(
        settings, analyser.vocabulary, analyser.lexicon, paper.classifier, hybrid, topics=topic_model
    )
