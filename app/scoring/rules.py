"""The two same-event rules that stand beside the classifier: copies, and the time between articles."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from app.records.dates import DAY
from app.scoring.classifier import Doubles
from app.scoring.features import AnalysedPair, Features
from app.scoring.manifest import CopyRule, GapRule

COPY_FEATURES = ("pair_containment", "tfidf_cosine", "swapped_name_share", "swapped_number_share")


def are_copies(features: Features, rule: CopyRule) -> NDArray[np.bool_]:
    """Most of the shorter article's wording is in the other, and with the same names and figures."""
    containment = np.where(
        np.isnan(features["pair_containment"]), features["tfidf_cosine"], features["pair_containment"]
    )
    swapped = np.maximum(features["swapped_name_share"], features["swapped_number_share"])
    return np.asarray((containment >= rule.least_containment) & (swapped <= rule.most_swapped_share))


def gaps_in_days(pairs: Sequence[AnalysedPair]) -> Doubles:
    """0 where a date is missing, so that closeness earns nothing that no date would not."""
    return np.array(
        [a.published.gap(b.published) / DAY if a.published and b.published else 0 for a, b in pairs]
    )


def gap_penalty(days: Doubles, rule: GapRule) -> Doubles:
    """Log-odds to subtract; never negative."""
    doublings = np.log2(np.maximum(days, rule.free_days) / rule.free_days)
    return np.asarray(np.minimum(rule.slope * doublings, rule.most))
