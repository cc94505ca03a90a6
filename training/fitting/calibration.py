"""Turns a classifier's margins into log-odds, with a line for each kind of pair."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from app.scoring.classifier import Classifier, Doubles, probability_of
from training.evaluation.metrics import best_shared_threshold
from training.fitting.workbench import Sample

# Features that mark a kind. A language's line is added to a length's.
LENGTH_KINDS = ("teaser", "one_headline", "two_headlines")
LANGUAGE_KINDS = ("other_language", "crosses_languages")
_FEWEST_CORPORA = 3  # with two, each would be judged by a model that knows a single one
_FEWEST_OF_A_CLASS = 20
_ANCHOR = 2
_THRESHOLD_SMOOTHING = 12

_Rows = NDArray[np.bool_]


@dataclass(frozen=True)
class HeldOut:
    """Pairs, with the margins of a classifier that was not fitted on them."""

    sample: Sample
    margins: Doubles

    def log_odds(self, calibrated: Classifier) -> Doubles:
        return calibrated.calibrate(self.margins, self.sample.features)

    def has(self, kinds: Sequence[str]) -> _Rows:
        return np.asarray(np.any([self.sample.features[kind] > 0 for kind in kinds], axis=0))


def held_out(classifier: Classifier, valid: Sequence[Sample]) -> list[HeldOut]:
    return [HeldOut(each, classifier.margins(each.features)) for each in valid]


def left_out_in_turn(
    classifier: Classifier,
    fit_without: Callable[[str], Classifier],
    train: Sequence[Sample],
    valid: Sequence[Sample],
) -> list[HeldOut]:
    """Each corpus as judged by a model that never saw it, which is how a user's feed is judged."""
    corpora = list(dict.fromkeys(each.corpus for each in train))
    if len(corpora) < _FEWEST_CORPORA:
        return held_out(classifier, valid)
    found = held_out(classifier, [each for each in valid if each.corpus not in corpora])
    for corpus in corpora:
        found += held_out(fit_without(corpus), [each for each in (*train, *valid) if each.corpus == corpus])
    return found


def calibrated(classifier: Classifier, held: Sequence[HeldOut], by_kind: bool = False) -> Classifier:
    """Platt scaling by the median of the corpora's own lines.

    Corpora differ widely in how hard their negatives are, and pooling lets an odd one bend every probability.
    """

    def with_settings(**settings: object) -> Classifier:
        return replace(classifier, settings=classifier.settings.model_copy(update=settings))

    def change(
        rows: Callable[[HeldOut], _Rows], fewest: int = _FEWEST_OF_A_CLASS
    ) -> tuple[float, float] | None:
        return _median_change(classifier, held, rows, fewest)

    plain = by_kind and change(lambda each: ~each.has(LENGTH_KINDS + LANGUAGE_KINDS))
    scale, offset = plain or change(lambda each: np.ones(len(each.margins), bool), 1) or (0, 0)
    classifier = with_settings(scale=round(classifier.settings.scale + scale, 4), offset=offset)
    for kind in LENGTH_KINDS + LANGUAGE_KINDS if plain else ():

        def rows(each: HeldOut, kind: str = kind) -> _Rows:
            return each.has([kind]) & (each.has(LANGUAGE_KINDS) == (kind in LANGUAGE_KINDS))

        if found := change(rows):
            classifier = with_settings(by_kind={**classifier.settings.by_kind, kind: found})
    return classifier


def choose_threshold(classifier: Classifier, held: Sequence[HeldOut]) -> float:
    sets = [(each.sample.labels, probability_of(each.log_odds(classifier))) for each in held]
    return best_shared_threshold(sets, _THRESHOLD_SMOOTHING)


def log_loss(labels: _Rows, log_odds: Doubles) -> float:
    return float(np.logaddexp(0, np.where(labels, -log_odds, log_odds)).sum())


def _median_change(
    classifier: Classifier, held: Sequence[HeldOut], rows: Callable[[HeldOut], _Rows], fewest: int
) -> tuple[float, float] | None:
    """What to add to the scale and the offset for these rows. None when no corpus has enough of them."""
    lines = []
    for corpus in dict.fromkeys(each.sample.corpus for each in held):
        parts = [
            np.array((each.sample.labels, each.margins, each.log_odds(classifier)))[:, rows(each)]
            for each in held
            if each.sample.corpus == corpus
        ]
        labels, margins, log_odds = np.concatenate(parts, axis=1)
        if min(labels.sum(), (1 - labels).sum()) >= fewest:
            lines.append(_best_change(labels > 0, margins, log_odds))
    if not lines:
        return None
    # By the lines' values at two margins: the median slope and the median offset may be different corpora's.
    anchors = np.array(((-_ANCHOR, _ANCHOR), (1, 1)))
    low, high = np.median(np.array(lines) @ anchors, axis=0).tolist()
    return round((high - low) / (2 * _ANCHOR), 4), round((high + low) / 2, 4)


def _best_change(labels: _Rows, margins: Doubles, log_odds: Doubles) -> Doubles:
    """Pulled towards none, so that a few separable pairs cannot make it certain."""

    def loss(line: Doubles) -> float:
        pull = 2 * line[0] ** 2 + 0.5 * line[1] ** 2
        return log_loss(labels, log_odds + line[0] * margins + line[1]) + float(pull)

    slope = np.polyfit(margins, log_odds, 1)[0] if np.ptp(margins) else 1
    return np.asarray(minimize(loss, [0, 0], bounds=[(min(-0.6 * slope, 0), 9), (None, None)]).x)
