"""Turns a classifier's margins into log-odds, with a line for each kind of pair."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from app.scoring.classifier import Classifier, Doubles, plain_similarity, probability_of
from app.scoring.kinds import HEADLINE_KINDS, LANGUAGE_KINDS, LENGTH_KINDS
from training.evaluation.metrics import best_shared_threshold
from training.fitting.workbench import Sample

_LANGUAGE_LEANS = {"han_short": ("interpolated", "lead_cosine", "character_cosine")}
_USUAL_LEANS = ("interpolated",)
# Log-odds for each unit. The details of a headline are so few that their weights fit the training corpora.
_HEADLINE_LEANS = {"interpolated": 1.7, "alias_cosine": 1.7}
# Labelled short texts in those languages have no look-alike events, so the English line keeps half the say.
_TRUST = {"other_language_short": 0.5}
_FEWEST_CORPORA = 3  # with two, each would be judged by a model that knows a single one
_FEWEST_OF_A_CLASS = 20
_ANCHOR = 2
_MOST_FLATTENING = 0.7  # of the scale
_THRESHOLD_SMOOTHING = 12

_Rows = NDArray[np.bool_]


@dataclass(frozen=True)
class HeldOut:
    """Pairs, with the margins of a classifier that was not fitted on them."""

    sample: Sample
    margins: Doubles

    def log_odds(self, calibrated: Classifier) -> Doubles:
        return calibrated.calibrate(self.margins, self.sample.features)

    def rows_of(self, kind: str | None) -> _Rows:
        """`any` is every pair, and None two articles in English."""
        if kind == "any":
            return np.ones(len(self.margins), dtype=bool)
        features = self.sample.features
        rivals = () if kind in LANGUAGE_KINDS else LANGUAGE_KINDS if kind else LANGUAGE_KINDS + LENGTH_KINDS
        is_other = np.any([features[each] > 0 for each in rivals], axis=0)
        return np.asarray(~is_other & (features[kind] > 0 if kind else True))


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
    plain = by_kind and _median_change(classifier, held, None, _FEWEST_OF_A_CLASS)
    scale, offset = plain or _median_change(classifier, held, "any", 1) or (0, 0)
    classifier = _with(classifier, scale=round(classifier.settings.scale + scale, 4), offset=offset)
    if not plain:
        return classifier
    leans = {name: lean for name, lean in _HEADLINE_LEANS.items() if name in classifier.settings.features}
    kinds = [kind for kind in HEADLINE_KINDS if _median_change(classifier, held, kind, _FEWEST_OF_A_CLASS)]
    classifier = _with(classifier, leans=dict.fromkeys(kinds, leans))
    lines = {kind: _median_change(classifier, held, kind, _FEWEST_OF_A_CLASS) for kind in LENGTH_KINDS}
    classifier = _with(classifier, by_kind={kind: line for kind, line in lines.items() if line})
    for kind in LANGUAGE_KINDS:
        classifier = _with_language(classifier, held, kind)
    return classifier


def choose_threshold(classifier: Classifier, held: Sequence[HeldOut]) -> float:
    sets = [(each.sample.labels, probability_of(each.log_odds(classifier))) for each in held]
    return best_shared_threshold(sets, _THRESHOLD_SMOOTHING)


def log_loss(labels: _Rows, log_odds: Doubles) -> float:
    return float(np.logaddexp(0, np.where(labels, -log_odds, log_odds)).sum())


def _with(classifier: Classifier, **settings: object) -> Classifier:
    return replace(classifier, settings=classifier.settings.model_copy(update=settings))


def _median_change(
    classifier: Classifier, held: Sequence[HeldOut], kind: str | None, fewest: int
) -> tuple[float, float] | None:
    """What to add to the scale and the offset for a kind. None when no corpus has enough of its pairs."""
    lines = []
    for corpus in dict.fromkeys(each.sample.corpus for each in held):
        own = [each for each in held if each.sample.corpus == corpus]
        if (line := _best_change(classifier, own, kind, fewest)) is not None:
            lines.append(line)
    if not lines:
        return None
    # By the lines' values at two margins: the median slope and the median offset may be different corpora's.
    anchors = np.array(((-_ANCHOR, _ANCHOR), (1, 1)))
    low, high = np.median(np.array(lines) @ anchors, axis=0).tolist()
    return round((high - low) / (2 * _ANCHOR), 4), round((high + low) / 2, 4)


def _with_language(classifier: Classifier, held: Sequence[HeldOut], kind: str) -> Classifier:
    """Details that were learned in English are less sure elsewhere, so plain similarity gets a say too."""
    settings = classifier.settings
    known = {*settings.features, "character_cosine"}
    wanted = _LANGUAGE_LEANS.get(kind, _USUAL_LEANS)
    # `fast` has no embedding to lean on.
    names = [name for name in wanted if name in known] or sorted(known & {"lead_cosine"})
    if kind == "crosses_languages":  # its shortened views take the English lines for their lengths
        held = [each for each in held if each.sample.name == each.sample.corpus]
    change = _best_change(classifier, held, kind, _FEWEST_OF_A_CLASS, names)
    if change is None:
        return classifier
    scale, offset, *leans = (_TRUST.get(kind, 1) * change).round(4).tolist()
    return _with(
        classifier,
        by_kind={**settings.by_kind, kind: (scale, offset)},
        leans={**settings.leans, kind: dict(zip(names, leans, strict=True))},
    )


def _best_change(
    classifier: Classifier, held: Sequence[HeldOut], kind: str | None, fewest: int, leans: Sequence[str] = ()
) -> Doubles | None:
    """To the scale, offset and leans. Pulled towards none, or separable pairs would make it certain."""
    parts = []
    for each in held:
        similarities = [plain_similarity(each.sample.features, name) for name in leans]
        columns = (each.sample.labels, each.log_odds(classifier), each.margins, np.ones(len(each.margins)))
        scales = classifier.calibrate(each.margins + 1, each.sample.features) - columns[1]
        parts.append(np.array((scales, *columns, *similarities))[:, each.rows_of(kind)])
    scales, labels, log_odds, *inputs = np.concatenate(parts, axis=1)
    if min(labels.sum(), (1 - labels).sum()) < fewest:
        return None
    pulls = np.array((2, 0.05 if leans else 0.5, *(0.01 for _ in leans)))
    matrix = np.array(inputs)

    def loss(change: Doubles) -> float:
        return log_loss(labels > 0, log_odds + change @ matrix) + float(pulls @ change**2)

    bounds = [(-_MOST_FLATTENING * scales.min(), 9), (None, None), *((0, None) for _ in leans)]
    return np.asarray(minimize(loss, np.zeros(len(bounds)), bounds=bounds).x)
