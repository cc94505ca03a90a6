"""A scorer with its method and threshold chosen, and every veto on a pair, wherever it is compared."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from samestory.boilerplate.formulas import share_a_frame
from samestory.copies import covers
from samestory.scoring.bundles.classifier import Doubles
from samestory.scoring.levels.development import PLAIN_THRESHOLD
from samestory.scoring.levels.story import as_stories, is_for_story_model, is_short, times_the_threshold
from samestory.scoring.reading import (
    Reading,
    ReadingPair,
    are_form_letters,
    deciding,
    own_parts,
    pairs_read_by,
    recurs,
    verdict_of_links,
)
from samestory.scoring.scorer import PROBABILITY_DIGITS, Scorer, Scores
from samestory.tasks import Method

Relation = Literal["new", "copy", "same_event"]
# A near copy has the same wording. A reprint has nearly all of it, unlike an excerpt.
VERDICT = np.dtype([("probability", "f8"), ("support", "f8"), ("is_near_copy", "?"), ("is_reprint", "?")])
_Weigh = Callable[[Sequence[ReadingPair]], NDArray[Any]]
_HEADLINE_TERMS = 20
_REPRINT_COSINE = 0.85
_HEADLINE_PAIRS_PER_CALL, _TEXT_PAIRS_PER_CALL = 2048, 256  # bounds the memory


def support_of(probability: ArrayLike) -> Doubles:
    """What a pair adds to the mean between two groups.

    The root lets a clear "no" outweigh a clear "yes", so that a round-up of two events cannot join them.
    """
    return np.asarray(np.cbrt(probability))


def _supports(scores: Scores) -> Doubles:
    """Headlines on one subject are seldom a clear "no", so under the threshold theirs falls in proportion."""
    are_short = np.array([a.length < _HEADLINE_TERMS > b.length for a, b in scores.pairs])
    is_doubted = are_short & ~scores.similar
    supports = support_of(scores.probability)
    supports[is_doubted] = support_of(scores.threshold) * scores.probability[is_doubted] / scores.threshold
    return supports


@dataclass(frozen=True)
class Judge:
    scorer: Scorer
    method: Method
    threshold: float  # a pair at or above it is a link
    development_threshold: float = PLAIN_THRESHOLD  # the higher, the more is news

    @classmethod
    def of(
        cls,
        scorer: Scorer,
        method: Method = "fast",
        threshold: float | None = None,
        development_threshold: float | None = None,
    ) -> "Judge":
        """Raises InputError when the bundle lacks the task or the method."""
        tuned = scorer.threshold("granular", method)
        if development_threshold is None:
            level = scorer.bundle.task("granular").settings.development
            development_threshold = level.threshold if level else PLAIN_THRESHOLD
        return cls(scorer, method, tuned if threshold is None else threshold, development_threshold)

    def by(self, scorer: Scorer) -> "Judge":
        """As strict as this one, on that model's own scale."""
        if scorer is self.scorer:
            return self
        is_tuned = self.development_threshold == Judge.of(self.scorer, self.method).development_threshold
        threshold = float(_rescaled(self.threshold, self.scorer, scorer, self.method))
        return Judge.of(scorer, self.method, threshold, None if is_tuned else self.development_threshold)

    def weigh(self, pairs: Sequence[ReadingPair]) -> NDArray[Any]:
        """One VERDICT record a pair."""
        parts, start = [np.empty(0, VERDICT)], 0
        while start < len(pairs):
            some = pairs[start : start + _HEADLINE_PAIRS_PER_CALL]
            if sum([bool(a.content.text or b.content.text) for a, b in some]) > _TEXT_PAIRS_PER_CALL:
                some = some[:_TEXT_PAIRS_PER_CALL]
            parts.append(self._weigh_some(some))
            start += len(some)
        return np.concatenate(parts)

    def score(self, pairs: Sequence[ReadingPair]) -> tuple[Sequence[ReadingPair], Scores]:
        """The pairs without a template that they share, and their scores after the vetoes."""
        pairs = _own_parts(pairs)
        return pairs, _vetoed(pairs, self._scores(pairs, self.method))

    def _scores(self, pairs: Sequence[ReadingPair], method: Method) -> Scores:
        return self.scorer.score(
            [(a.analysis, b.analysis) for a, b in pairs], "granular", method, self.threshold
        )

    def _weigh_some(self, pairs: Sequence[ReadingPair]) -> NDArray[Any]:
        if (
            self.scorer.world
            and (are_foreign := np.array([a.is_foreign or b.is_foreign for a, b in pairs])).any()
        ):
            return _in_two(pairs, are_foreign, self._weigh_foreign, self._weigh_some)
        pairs = _own_parts(pairs)
        has_model = self.method != "paper" and self.scorer.bundle.task("granular").story is not None
        are_short = np.array([has_model and is_short(a) and is_short(b) for a, b in pairs])
        return _in_two(pairs, are_short, self._weigh_as_stories, self._weigh_as_events)

    def _weigh_foreign(self, pairs: Sequence[ReadingPair]) -> NDArray[Any]:
        """By `world`, and moved so that the one threshold serves every language."""
        world = self.by(deciding(self.scorer, pairs[0]))
        verdicts = world.weigh(pairs_read_by(world.scorer, pairs))
        verdicts["probability"] = _rescaled(verdicts["probability"], world.scorer, self.scorer, self.method)
        verdicts["support"] *= support_of(self.threshold / world.threshold) if world.threshold else 1
        return verdicts

    def _weigh_as_events(self, pairs: Sequence[ReadingPair]) -> NDArray[Any]:
        return _verdicts(_vetoed(pairs, self._scores(pairs, self.method)))

    def _weigh_as_stories(self, pairs: Sequence[ReadingPair]) -> NDArray[Any]:
        model = self.scorer.bundle.task("granular")
        scores = _vetoed(pairs, as_stories(model, pairs, self._scores(pairs, "hybrid")))
        verdicts, rows = _verdicts(scores), is_for_story_model(scores)
        verdicts["support"][rows] = support_of(self.threshold) * times_the_threshold(model, scores)[rows]
        return verdicts


def _in_two(
    pairs: Sequence[ReadingPair], chosen: NDArray[np.bool_], those: _Weigh, rest: _Weigh
) -> NDArray[Any]:
    verdicts = np.empty(len(pairs), VERDICT)
    for rows, weigh in ((chosen, those), (~chosen, rest)):
        if rows.any():
            verdicts[rows] = weigh(list(compress(pairs, rows.tolist())))
    return verdicts


def _rescaled(probability: float | Doubles, source: Scorer, target: Scorer, method: Method) -> Doubles:
    """As far from the target's tuned threshold, in log-odds, as it was from the source's."""
    old, new = (each.threshold("granular", method) for each in (source, target))
    weighted = probability * new * (1 - old)
    return np.round(weighted / (weighted + (1 - probability) * old * (1 - new)), PROBABILITY_DIGITS)


def _own_parts(pairs: Sequence[ReadingPair]) -> list[ReadingPair]:
    return [own_parts(*pair) if pair[0].content.text else pair for pair in pairs]


def _vetoed(pairs: Sequence[ReadingPair], scores: Scores) -> Scores:
    is_near_copy, formulas = scores.is_near_copy.tolist(), scores.features.get("formula")
    for row in np.flatnonzero(scores.similar).tolist():
        a, b = pairs[row]
        if a.is_generic or b.is_generic or (is_near_copy[row] and recurs(a, b)) or are_form_letters(a, b):
            scores.probability[row] = 0
        elif formulas is not None and formulas[row] > 0 and _are_framed_headlines(a, b):
            scores.probability[row] = 0  # the embedding shows that what stands between is another subject
        elif a.is_unread or b.is_unread:
            scores.probability[row] *= covers(a.wording(), b.wording()) or covers(b.wording(), a.wording())
    follow_links(pairs, scores)
    return scores


def _are_framed_headlines(a: Reading, b: Reading) -> bool:
    return not (a.has_full_text or b.has_full_text) and share_a_frame(a.content, b.content)


def _verdicts(scores: Scores) -> NDArray[Any]:
    verdicts = np.empty(len(scores.pairs), VERDICT)
    verdicts["probability"], verdicts["is_near_copy"] = scores.probability, scores.is_near_copy
    verdicts["is_reprint"] = scores.is_near_copy & (scores.features["tfidf_cosine"] >= _REPRINT_COSINE)
    verdicts["support"] = _supports(scores)
    return verdicts


def follow_links(pairs: Sequence[ReadingPair], scores: Scores) -> None:
    """A text that is only a link decides its pair, whatever the model says."""
    for row, (a, b) in enumerate(pairs):
        if (a.link or b.link) and (is_same := verdict_of_links(a, b)) is not None:
            scores.probability[row] = is_same
