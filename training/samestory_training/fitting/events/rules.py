"""Tunes what stands around the same-event classifier: the copy rule, the time gap and the cascade's band."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from scipy.optimize import minimize

from samestory.records.dates import DAY
from samestory.scoring.bundles.classifier import Classifier, Doubles, log_odds_of
from samestory.scoring.bundles.manifest import Band, CopyRule, FastSettings, GapRule
from samestory.scoring.rules import are_copies, gap_penalty
from samestory_training.fitting.classifying.calibration import log_loss
from samestory_training.fitting.workbench import Sample, pooled

_USUAL_COPY_RULE = CopyRule(least_containment=0.6, most_swapped_share=0.2)
_FEWEST_MADE_UP = 100
_FREE_DAYS = 3.0
_MOST_GAP_PENALTY = 4.0
_FEWEST_DATED = 30
_SHORT_LENGTH = 40
_BAND_STEPS = np.arange(0.5, 12.5, 0.25)
_CHANGED_SHARE = 0.005  # of the similar pairs, on each side of the band


def fit_copy_rule(copies: Sample | None, templates: Sample | None, real: Sample) -> CopyRule:
    """Separates made-up edits from made-up templates and from real, separate reports of one event."""
    if not copies or not templates or len(templates.pairs) < _FEWEST_MADE_UP:
        return _USUAL_COPY_RULE
    reports = {name: values[real.labels] for name, values in real.features.items()}

    def mistakes(rule: CopyRule) -> float:
        wrong = (
            ~are_copies(copies.features, rule),
            are_copies(templates.features, rule),
            are_copies(reports, rule),
        )
        return sum(float(each.mean()) for each in wrong)

    grid = product((np.arange(10, 20) / 20).tolist(), (np.arange(1, 11) / 20).tolist())
    return min((CopyRule(least_containment=a, most_swapped_share=b) for a, b in grid), key=mistakes)


def fit_gap_rule(classifier: Classifier, samples: Sequence[Sample]) -> GapRule | None:
    """How fast the odds fall with the days between two articles. None without enough dated pairs.

    The fit has its own offset, which is thrown away: in labelled data close dates mostly mean one event,
    but in a live feed nearly every pair is close.
    """
    sample = pooled(samples)
    days = np.array(
        [
            pair.a.published.gap(pair.b.published) / DAY if pair.a.published and pair.b.published else np.nan
            for pair in sample.pairs
        ]
    )
    dated = np.isfinite(days)
    labels, log_odds = sample.labels[dated], classifier.log_odds(sample.features)[dated]
    if min(labels.sum(), (~labels).sum()) < _FEWEST_DATED:
        return None

    def rule(slope: float) -> GapRule:
        return GapRule(free_days=_FREE_DAYS, slope=slope, most=_MOST_GAP_PENALTY)

    def loss(line: Doubles) -> float:
        return log_loss(labels, log_odds + line[1] - gap_penalty(days[dated], rule(float(line[0]))))

    slope = round(float(minimize(loss, [0.3, 0], bounds=[(0, 2), (None, None)]).x[0]), 3)
    return rule(slope) if slope else None


def fit_cascade(
    fast: Classifier, hybrid: Classifier, threshold: float, valid: Sequence[Sample]
) -> FastSettings:
    """The narrowest bands outside which the lexical classifier almost always agrees with `hybrid`."""
    sample, bar = pooled(valid), log_odds_of(threshold)
    margins, similar = fast.log_odds(sample.features) - bar, hybrid.log_odds(sample.features) >= bar
    is_short = sample.features["shorter_length"] < _SHORT_LENGTH

    can_reject = sample.features["may_cross_languages"] == 0

    def band(rows: np.typing.NDArray[np.bool_]) -> Band:
        allowed = _CHANGED_SHARE * similar[rows].sum()
        if allowed < 0.1:  # too few pairs to show that the transformer can be skipped
            return Band(below=_BAND_STEPS[-1], above=_BAND_STEPS[-1])
        below, above = (
            next((step for step in _BAND_STEPS if (distances >= step).sum() <= allowed), _BAND_STEPS[-1])
            for distances in (-margins[rows & similar & can_reject], margins[rows & ~similar])
        )
        return Band(below=below, above=above)

    return FastSettings(
        classifier=fast.settings, short_length=_SHORT_LENGTH, band=band(~is_short), short_band=band(is_short)
    )
