"""A scorer with its method and threshold chosen: all that grouping needs to know of scoring."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from app.scoring.classifier import Doubles
from app.scoring.reading import ReadingPair, are_form_letters, own_parts, recurs
from app.scoring.scorer import Scorer, Scores
from app.tasks import Method

Relation = Literal["new", "copy", "same_event"]
# `is_copy` is nearly the same wording. A reprint has nearly all of it, unlike an excerpt or a round-up.
VERDICT = np.dtype([("probability", "f8"), ("support", "f8"), ("is_copy", "?"), ("is_reprint", "?")])
SHORT_TERMS = 20  # an article with fewer is a headline, or as little
_REPRINT_COSINE = 0.85
# Other requests get their turn between calls.
_HEADLINE_PAIRS_PER_CALL, _TEXT_PAIRS_PER_CALL = 2048, 256


def support_of(probability: ArrayLike) -> Doubles:
    """What a pair adds to the mean between two groups.

    The root lets a clear "no" outweigh a clear "yes", so that a round-up of two events cannot join them.
    """
    return np.asarray(np.cbrt(probability))


def _supports(scores: Scores) -> Doubles:
    """Headlines on one subject are seldom a clear "no", so under the threshold theirs falls in proportion."""
    are_short = np.array([a.length < SHORT_TERMS > b.length for a, b in scores.pairs])
    is_doubted = are_short & ~scores.similar
    supports = support_of(scores.probability)
    supports[is_doubted] = support_of(scores.threshold) * scores.probability[is_doubted] / scores.threshold
    return supports


@dataclass(frozen=True)
class Judge:
    scorer: Scorer
    method: Method
    threshold: float  # a pair at or above it is a link

    @classmethod
    def of(cls, scorer: Scorer, method: Method = "fast", threshold: float | None = None) -> "Judge":
        """Raises InputError when the bundle lacks the task or the method."""
        tuned = scorer.threshold("granular", method)
        return cls(scorer, method, tuned if threshold is None else threshold)

    def weigh(self, pairs: Sequence[ReadingPair]) -> NDArray[Any]:
        """One VERDICT record a pair, with no link made by a template, a form or a title that recurs."""
        parts, start = [np.empty(0, VERDICT)], 0
        while start < len(pairs):
            some = pairs[start : start + _HEADLINE_PAIRS_PER_CALL]
            if sum([bool(a.content.text or b.content.text) for a, b in some]) > _TEXT_PAIRS_PER_CALL:
                some = some[:_TEXT_PAIRS_PER_CALL]
            parts.append(self._weigh_some(some))
            start += len(some)
        return np.concatenate(parts)

    def _weigh_some(self, pairs: Sequence[ReadingPair]) -> NDArray[Any]:
        pairs = [own_parts(*pair) if pair[0].content.text else pair for pair in pairs]
        analyses = [(a.analysis, b.analysis) for a, b in pairs]
        scores = self.scorer.score(analyses, "granular", self.method, self.threshold)
        verdicts = np.empty(len(pairs), VERDICT)
        verdicts["probability"], verdicts["is_copy"] = scores.probability, scores.is_copy
        verdicts["is_reprint"] = scores.is_copy & (scores.features["tfidf_cosine"] >= _REPRINT_COSINE)
        verdicts["support"] = _supports(scores)
        is_copy = verdicts["is_copy"].tolist()
        for row in np.flatnonzero(scores.similar).tolist():
            a, b = pairs[row]
            if a.is_generic or b.is_generic or (is_copy[row] and recurs(a, b)) or are_form_letters(a, b):
                verdicts[row] = 0, 0, False, False
        return verdicts
