"""Whether two short articles are of one story, which is wider than one event."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from samestory.analysis.tables import totals_of
from samestory.analysis.terms import Term
from samestory.scoring.block import Block
from samestory.scoring.bundles.bundle import TaskModel
from samestory.scoring.bundles.classifier import Doubles, log_odds_of, probability_of
from samestory.scoring.features import Features, select_rows
from samestory.scoring.reading import Reading, ReadingPair
from samestory.scoring.rules import gaps_in_days
from samestory.scoring.scorer import PROBABILITY_DIGITS, Scores

SHORT_TERMS = 60  # an article with fewer is a headline, with or without a summary
# Two of a series or of one formula, which look alike and are not; two languages; Chinese characters.
_LEFT_TO_EVENTS = ("other_serial", "formula", "crosses_languages", "han_short")
_HEADLINES = "other_language_headlines"
_ONE_WORDING = 0.3  # of the pairs of terms; a rise and a fall in it are two days' reports
_UNKNOWN_NAME = 0.5  # of weight
_TITLE_WEIGHT = 0.25  # of a word beside a name that is half a name itself, such as `President`
_NAME_COSINE = 0.6  # above it, the other words agree too
_NAME_ALONE_SHARE = 0.8  # of the tuned threshold: no link, but no clear "no" either
_MOST_TIMES = 100  # so that a threshold near 0 cannot outweigh what an editor has parted


def is_short(reading: Reading) -> bool:
    """Such an article is looked up by its embedding too, and its story is judged by a model of its own."""
    return reading.analysis.length < SHORT_TERMS


def is_for_story_model(scores: Scores) -> NDArray[np.bool_]:
    """Feeds teach it too little of the other pairs, so the same-event model keeps them."""
    features = scores.features
    signs = [features[name] > 0 for name in _LEFT_TO_EVENTS]
    signs.append((features["other_direction"] > 0) & (features["pair_containment"] >= _ONE_WORDING))
    signs.append(np.array(["not_english" in a.warnings + b.warnings for a, b in scores.pairs]))
    return np.asarray(~np.any(signs, axis=0))


def as_stories(model: TaskModel, pairs: Sequence[ReadingPair], scores: Scores) -> Scores:
    """With the story's probability, moved so that the one `threshold` serves short and long articles."""
    assert model.story
    log_odds = model.story.log_odds(story_features(model, pairs, scores)) - scores.gap_penalty + _shift(model)
    own = probability_of(log_odds)
    # An unknown name is many word pieces, which alone give two headlines a high cosine.
    features = scores.features
    shared, common = features["present_shared"], features["common_shared"]
    with_title = (shared == 2) & (features["pair_shared"] > 0) & (common > 0) & (common < _TITLE_WEIGHT)
    by_name_alone = ((shared == 1) | with_title) & (features["rare_name_shared"] >= _UNKNOWN_NAME)
    by_name_alone &= features["embedding_cosine"] < _NAME_COSINE
    own[by_name_alone] = np.minimum(own[by_name_alone], _NAME_ALONE_SHARE * model.settings.hybrid.threshold)
    own = np.maximum(own, scores.probability * scores.is_near_copy)
    probability = np.where(is_for_story_model(scores), own.round(PROBABILITY_DIGITS), scores.probability)
    return replace(scores, probability=probability, copy_wording=scores.is_near_copy)


def times_the_threshold(model: TaskModel, scores: Scores) -> Doubles:
    """Of scores `as_stories`, on the story model's own scale: a story's pairs must average 1."""
    own, bar = (
        probability_of(log_odds_of(each) - _shift(model)) for each in (scores.probability, scores.threshold)
    )
    return np.minimum(own / bar, _MOST_TIMES)


def story_features(model: TaskModel, pairs: Sequence[ReadingPair], scores: Scores) -> Features:
    """The same-event features and verdict of `hybrid`, with who published each side and when."""
    block = Block.of(scores.pairs)
    weights = totals_of([each.terms for each in block.analyses])[:, 0]
    name_shares = weights[:, Term.NAME] / np.maximum(weights[:, Term.TFIDF], 1e-6)
    sides = name_shares[block.left], name_shares[block.right]
    own = {
        "same_event": _same_event(model, scores),
        "days_apart": gaps_in_days(block),
        "same_source": np.array([a.source is not None and a.source == b.source for a, b in pairs]),
        "least_name_share": np.minimum(*sides),
        "most_name_share": np.maximum(*sides),
    }
    return scores.features | {name: values.astype(np.float32) for name, values in own.items()}


def _same_event(model: TaskModel, scores: Scores) -> Doubles:
    """Without the line for foreign headlines, which parts a story's developments."""
    log_odds = np.asarray(log_odds_of(scores.probability) + scores.gap_penalty)
    rows = np.flatnonzero(scores.features[_HEADLINES])
    if len(rows) and _HEADLINES in model.hybrid.settings.by_kind:
        features = select_rows(scores.features, rows) | {_HEADLINES: np.zeros(len(rows), np.float32)}
        log_odds[rows] = model.hybrid.log_odds(features)
    return log_odds


def _shift(model: TaskModel) -> Doubles:
    assert model.settings.story
    return log_odds_of(model.settings.hybrid.threshold) - log_odds_of(model.settings.story.threshold)
