"""The two same-event rules that stand beside the classifier: copies, and the time between articles."""

import numpy as np
from numpy.typing import NDArray

from samestory.records.dates import DAY
from samestory.scoring.block import Block
from samestory.scoring.bundles.classifier import Doubles
from samestory.scoring.bundles.manifest import CopyRule, GapRule
from samestory.scoring.features import Features

COPY_FEATURES = ("pair_containment", "tfidf_cosine", "swapped_name_share", "swapped_number_share")


def are_copies(features: Features, rule: CopyRule) -> NDArray[np.bool_]:
    """Most of the shorter article's wording is in the other, and with the same names and figures."""
    containment = np.where(
        np.isnan(features["pair_containment"]), features["tfidf_cosine"], features["pair_containment"]
    )
    swapped = np.maximum(features["swapped_name_share"], features["swapped_number_share"])
    return np.asarray((containment >= rule.least_containment) & (swapped <= rule.most_swapped_share))


def gaps_in_days(block: Block) -> Doubles:
    """0 where a date is missing, so that closeness earns nothing that no date would not."""
    dates = [each.published for each in block.analyses]
    start = np.array([date.start if date else np.nan for date in dates])
    end = np.array([date.end if date else np.nan for date in dates])
    gaps = np.maximum(start[block.left] - end[block.right], start[block.right] - end[block.left])
    return np.asarray(np.fmax(gaps, 0) / DAY)


def gap_penalty(days: Doubles, rule: GapRule) -> Doubles:
    """Log-odds to subtract; never negative."""
    doublings = np.log2(np.maximum(days, rule.free_days) / rule.free_days)
    return np.asarray(np.minimum(rule.slope * doublings, rule.most))
