"""What the two tasks share in putting a fitted model together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from samestory.scoring.bundles.bundle import TaskModel
from samestory.scoring.bundles.classifier import Classifier
from samestory.scoring.bundles.manifest import MethodSettings, TaskSettings
from samestory.scoring.bundles.topics import TopicModel
from samestory_training.fitting.classifying.calibration import HeldOut, choose_threshold
from samestory_training.fitting.paper import FittedPaper
from samestory_training.fitting.workbench import Workbench, pooled


@dataclass(frozen=True)
class FittedHybrid:
    classifier: Classifier  # calibrated on `held`
    held: Sequence[HeldOut]
    max_tokens: int
    weight: float
    topic_model: TopicModel | None
    topics: list[str]
    metrics: Mapping[str, Any]


def task_model(bench: Workbench, paper: FittedPaper, hybrid: FittedHybrid) -> TaskModel:
    lexicon = bench.analyser.lexicon
    fitted = [each.sample for each in hybrid.held if each.sample.corpus in bench.pairs("train")]
    settings = TaskSettings(
        pipeline=lexicon.pipeline.name,
        paper=paper.settings,
        hybrid=MethodSettings(
            max_tokens=hybrid.max_tokens,
            long_tokens=bench.windows(hybrid.max_tokens).long_tokens,
            weight=hybrid.weight,
            threshold=choose_threshold(hybrid.classifier, hybrid.held),
            classifier=hybrid.classifier.settings,
        ),
        topics=hybrid.topics if hybrid.topic_model else None,
        base_rate=round(float(pooled(fitted or [each.sample for each in hybrid.held]).labels.mean()), 4),
        metrics={**paper.metrics, **hybrid.metrics},
    )
    return TaskModel(
        settings,
        bench.analyser.vocabulary,
        lexicon,
        paper.classifier,
        hybrid.classifier,
        topics=hybrid.topic_model,
    )
