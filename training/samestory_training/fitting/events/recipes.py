"""How the same-event classifier is fitted: trees and a linear model, averaged, on real and made-up pairs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from samestory.progress import say
from samestory.scoring.bundles.classifier import Classifier
from samestory_training.fitting.classifying.calibration import HeldOut, calibrated, left_out_in_turn
from samestory_training.fitting.classifying.classifiers import Directions, fit_classifier, mean_precision
from samestory_training.fitting.classifying.linear import fit_linear
from samestory_training.fitting.workbench import Sample, pooled

DEPTH = 6
_INVENTED_IN_LINEAR = 0.3  # one weight cannot treat them apart, as a tree's branch can
# The other recipe, for small data or text that is not news: shallow trees, and made-up pairs kept faint.
_PLAIN_DEPTH, _FAINT = 2, 0.05
_CLEAR_GAIN = 0.01  # of average precision; validation pairs hold few templates, so less would be chance


@dataclass(frozen=True)
class Recipe:
    real: Sequence[Sample]
    invented: Sequence[Sample]
    depth: int = DEPTH
    seed: int = 0

    def fit(self, directions: Directions, without: str | None = None) -> Classifier:
        real = [each for each in self.real if each.corpus != without]
        trees = fit_classifier([*real, *self.invented], directions, self.depth, self.seed)
        linear = fit_linear(pooled([*real, *_fainter(self.invented, _INVENTED_IN_LINEAR)]), directions)
        return replace(trees, settings=trees.settings.model_copy(update={"linear": linear, "scale": 0.5}))

    def calibrated(
        self, directions: Directions, train: Sequence[Sample], valid: Sequence[Sample]
    ) -> tuple[Classifier, list[HeldOut]]:
        classifier = self.fit(directions)
        held = left_out_in_turn(classifier, lambda corpus: self.fit(directions, corpus), train, valid)
        return calibrated(classifier, held, by_kind=True), held


def choose_recipe(usual: Recipe, directions: Directions, valid: Sequence[Sample]) -> Recipe:
    plain = replace(usual, invented=_fainter(usual.invented, _FAINT), depth=_PLAIN_DEPTH)
    if precision_of(plain.fit(directions), valid) <= precision_of(usual.fit(directions), valid) + _CLEAR_GAIN:
        return usual
    say("Same event: made-up pairs do not suit this data, so they count for little")
    return plain


def precision_of(classifier: Classifier, valid: Sequence[Sample]) -> float:
    return mean_precision(valid, [classifier.log_odds(each.features) for each in valid])


def _fainter(samples: Sequence[Sample], share: float) -> list[Sample]:
    return [replace(each, weights=each.weights * share) for each in samples]
