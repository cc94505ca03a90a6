"""Turns a classifier's margins into log-odds, with a line for each kind of pair."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from samestory.scoring.bundles.classifier import (
    Classifier,
    Doubles,
    log_odds_of,
    plain_similarity,
    probability_of,
)
from samestory.scoring.kinds import HEADLINE_KINDS, LANGUAGE_KINDS, LENGTH_KINDS
from samestory_training.evaluation.metrics import best_shared_threshold
from samestory_training.fitting.workbench import Sample


@dataclass(frozen=True)
class _Language:
    """How the line for a kind of language is fitted."""

    leans: tuple[str, ...] = ("interpolated",)
    trust: float = 1  # the rest of the say is the English line's
    takes_views: bool = True  # whether pairs count that were shortened, and kept their articles' label
    most_similar: float = 1  # the share of similar pairs to assume, if the labelled ones have more


# Sets that hold only hard pairs have more similar ones than a feed, or than the threshold was chosen for.
_AMONG_HARD_PAIRS = 0.25
_HEADLINES, _SHORT_ACROSS = "other_language_headlines", "crosses_languages_short"
# The pairs of a finer kind do not fit the line that it adds to.
_FINER = {"other_language_short": (_HEADLINES,), "crosses_languages": (_SHORT_ACROSS,)}
_LANGUAGES = {  # a kind comes after the one that it adds to
    # Labelled short texts have no look-alike events.
    "other_language_short": _Language(trust=0.5),
    "han_short": _Language(("interpolated", "lead_cosine", "character_cosine")),
    "other_language_long": _Language(
        ("interpolated", "head_alias_most_found"), takes_views=False, most_similar=_AMONG_HARD_PAIRS
    ),
    "crosses_languages": _Language(takes_views=False),
    "crosses_languages_long": _Language(
        ("embedding_cosine", "name_most_found"), takes_views=False, most_similar=_AMONG_HARD_PAIRS
    ),
    _SHORT_ACROSS: _Language(
        ("embedding_cosine", "name_shared"), takes_views=False, most_similar=_AMONG_HARD_PAIRS
    ),
    _HEADLINES: _Language(
        ("embedding_cosine", "lead_most_found"), takes_views=False, most_similar=_AMONG_HARD_PAIRS
    ),
}
_ALWAYS_MEASURED = ("character_cosine", "name_most_found", "name_shared")  # whatever the classifier reads
# A Korean headline joins words that its article parts, so it scores this much under its translations.
_HANGUL_OFFSET = 1.2
# Log-odds for each unit. The details of a headline are so few that their weights fit the training corpora.
_HEADLINE_LEANS = {"interpolated": 1.7, "alias_cosine": 1.7}
_FEWEST_CORPORA = 3  # with two, each would be judged by a model that knows a single one
_FEWEST_OF_A_CLASS = 20
_ANCHOR = 2
_MOST_FLATTENING = 0.7  # of the scale
_THRESHOLD_SMOOTHING = 12
_HEADLINE_TOLERANCE = 0.01  # of macro-F1, given up because joining two events is the worse error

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
        rivals: Sequence[str] = LANGUAGE_KINDS if kind else LANGUAGE_KINDS + LENGTH_KINDS
        if kind in _LANGUAGES:
            rivals = _FINER.get(kind, ())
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
    for kind, how in _LANGUAGES.items():
        classifier = _with_language(classifier, held, kind, how)
    return _with_east_asian_headlines(classifier)


def choose_threshold(classifier: Classifier, held: Sequence[HeldOut]) -> float:
    sets = [(each.sample.labels, probability_of(each.log_odds(classifier))) for each in held]
    return best_shared_threshold(sets, _THRESHOLD_SMOOTHING)


def headline_shift(classifier: Classifier, held: Sequence[HeldOut], threshold: float) -> float:
    """The log-odds that put the strictest good threshold for foreign headlines at the shared one."""
    if _HEADLINES not in classifier.settings.by_kind:
        return 0
    whole = [(each, each.rows_of(_HEADLINES)) for each in held if each.sample.name == each.sample.corpus]
    labels = np.concatenate([each.sample.labels[rows] for each, rows in whole])
    log_odds = np.concatenate([each.log_odds(classifier)[rows] for each, rows in whole])
    own = best_shared_threshold(
        [(labels, probability_of(log_odds))], _THRESHOLD_SMOOTHING, _HEADLINE_TOLERANCE
    )
    return float(log_odds_of(threshold) - log_odds_of(own))


def with_headlines_shifted(classifier: Classifier, shift: float) -> Classifier:
    lines = classifier.settings.by_kind
    if _HEADLINES not in lines:
        return classifier
    scale, offset = lines[_HEADLINES]
    return _with(classifier, by_kind={**lines, _HEADLINES: (scale, round(offset + shift, 4))})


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


def _with_language(classifier: Classifier, held: Sequence[HeldOut], kind: str, how: _Language) -> Classifier:
    """Details that were learned in English are less sure elsewhere, so plain similarity gets a say too."""
    known = {*classifier.settings.features, *_ALWAYS_MEASURED}
    names = [name for name in how.leans if name in known]
    if len(names) < len(how.leans) and "lead_cosine" in known - {*names}:  # `fast` has no embedding
        names.append("lead_cosine")
    if not how.takes_views:
        held = [each for each in held if each.sample.name == each.sample.corpus]
    change = _best_change(classifier, held, kind, _FEWEST_OF_A_CLASS, names)
    if change is None:
        return classifier
    share = np.concatenate([each.sample.labels[each.rows_of(kind)] for each in held]).mean()
    change[1] += log_odds_of(min(share, how.most_similar)) - log_odds_of(share)
    scale, offset, *leans = (how.trust * change).round(4).tolist()
    return _with_kind(classifier, kind, (scale, offset), dict(zip(names, leans, strict=True)))


def _with_east_asian_headlines(classifier: Classifier) -> Classifier:
    """No labelled set has them against articles, so they are scored as other languages' are."""
    lines, leans = classifier.settings.by_kind, classifier.settings.leans
    if not {"han_short", "other_language_short"} <= lines.keys():
        return classifier
    signs = {"one_headline": 1, "other_language_short": 1, "han_short": -1}
    line, lean = np.zeros(2), defaultdict[str, float](float)
    for kind, sign in signs.items():
        line += sign * np.array(lines.get(kind, (0, 0)))
        for name, weight in leans.get(kind, {}).items():
            lean[name] = round(lean[name] + sign * weight, 4)
    classifier = _with_kind(classifier, "han_headline_and_article", line.round(4).tolist(), dict(lean))
    return _with_kind(classifier, "hangul_headline_and_article", (0, _HANGUL_OFFSET), {})


def _with_kind(
    classifier: Classifier, kind: str, line: Sequence[float], leans: dict[str, float]
) -> Classifier:
    settings = classifier.settings
    return _with(
        classifier, by_kind={**settings.by_kind, kind: tuple(line)}, leans={**settings.leans, kind: leans}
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
