"""The numbers of the rule for one story. They were chosen on training and validation articles."""

from samestory.scoring.bundles.classifier import Doubles
from samestory.scoring.judge import Judge, support_of

# A story's first reports may look unlike each other. Where nothing regroups them a split lasts, so an
# arrival then joins at this share of the threshold.
LENIENT_SHARE = 0.6
SIZE_EXPONENT = 0.1  # an arrival's slight lean towards the larger story
CLEAR_NO_SHARE = 0.1  # of the threshold
NEAR_SHARE = 0.3  # of the threshold: a story with such a pair is regrouped with the arrival's
SPLIT_SHARE = 0.5  # between this share and the threshold, neither a merge nor a split is suggested


def bar_of(judge: Judge, share: float = 1) -> float:
    """The mean support at which two groups are one story."""
    return float(support_of(share * judge.threshold))


def typical(support: Doubles) -> float:
    """The probability whose support is the mean of these."""
    return round(min(float(support.mean()), 1) ** 3, 6) if support.size else 0
