"""Fits the same-topic task."""

from collections.abc import Sequence

from samestory.analysis.article import WIDEST_WINDOW
from samestory.progress import say
from samestory.scoring.bundles.bundle import TaskModel
from samestory_training.data.dataset import Dataset
from samestory_training.fitting.classifying.calibration import calibrated, held_out
from samestory_training.fitting.classifying.classifiers import Directions, choose_weight, fit_classifier
from samestory_training.fitting.paper import fit_paper
from samestory_training.fitting.task_models import FittedHybrid, task_model
from samestory_training.fitting.topics.learner import TOPIC_FEATURES, TopicLearner
from samestory_training.fitting.workbench import Workbench

_COSINES: Directions = {"embedding_cosine": 1, "tfidf_cosine": 1, "interpolated": 1}
_DEPTH = 2
_MOST_PAIRS = 3000  # of one data set; the classifier over them has five features


def fit_same_topic(bench: Workbench, all_data: Sequence[Dataset]) -> TaskModel:
    say("Same topic: fitting the paper's method")
    paper = fit_paper(bench, _MOST_PAIRS)
    max_tokens = min(WIDEST_WINDOW, bench.max_tokens)
    train, valid = (
        [bench.sample(name, pairs) for name, pairs in bench.pairs(split, _MOST_PAIRS).items()]
        for split in ("train", "valid")
    )
    weight, metrics = choose_weight(bench, valid, max_tokens)
    bench.embed(train + valid, max_tokens, weight)

    learner = TopicLearner(bench, max_tokens)
    topic_model = learner.fit(train, valid, all_data)
    directions = {**_COSINES, **TOPIC_FEATURES} if topic_model else _COSINES
    trees = fit_classifier(train, directions, _DEPTH, bench.seed)
    held = held_out(trees, valid)
    hybrid = FittedHybrid(
        calibrated(trees, held), held, max_tokens, weight, topic_model, learner.topics, metrics
    )
    return task_model(bench, paper, hybrid)
