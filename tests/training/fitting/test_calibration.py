from types import SimpleNamespace

import numpy as np
import pytest

from samestory.scoring.bundles.classifier import Classifier, feature_matrix, probability_of
from samestory.scoring.bundles.linear import linear_parts
from samestory.scoring.bundles.manifest import ClassifierSettings
from samestory.scoring.kinds import LANGUAGE_KINDS, LENGTH_KINDS
from samestory_training.fitting.classifying.calibration import (
    HeldOut,
    calibrated,
    choose_threshold,
    headline_shift,
    left_out_in_turn,
    with_headlines_shifted,
)
from samestory_training.fitting.classifying.linear import fit_linear

PAIRS = 4000
TEMPLATE_SIGNS = ("template_names", "template_numbers", "other_serial")
LEANT_ON = ("character_cosine", "name_most_found", "name_shared", *TEMPLATE_SIGNS)
KINDS = (
    *LENGTH_KINDS,
    *LANGUAGE_KINDS,
    "other_language_headlines",
    "crosses_languages_long",
    "crosses_languages_short",
    "han_headline_and_article",
    "hangul_headline_and_article",
)


def corpus(name, offset, *kinds):
    """Its true log-odds are the margins plus `offset`."""
    rng = np.random.default_rng(0)
    margins = rng.normal(0, 2, PAIRS)
    features = {each: np.full(PAIRS, float(each in kinds)) for each in KINDS}
    features |= dict.fromkeys(LEANT_ON, np.zeros(PAIRS))
    labels = rng.random(PAIRS) < probability_of(margins + offset)
    return HeldOut(SimpleNamespace(name=name, corpus=name, labels=labels, features=features), margins)


def shifts_of(held, others=()):
    classifier = calibrated(Classifier(None, ClassifierSettings(features=[])), held, by_kind=True)
    return [np.mean(each.log_odds(classifier) - each.margins) for each in (*held, *others)]


def test_each_kind_gets_its_own_line_and_an_odd_corpus_bends_none():
    held = [corpus("a", 1), corpus("b", 1), corpus("odd", -3)]
    held += [corpus("a", -1, "two_headlines"), corpus("c", 2.5, "crosses_languages")]
    assert shifts_of(held) == pytest.approx([1, 1, 1, -1, 2.5], abs=0.2)


def test_short_texts_in_other_languages_move_halfway_from_the_english_line():
    held = [corpus("a", 0), corpus("b", 2, "other_language_short"), corpus("c", -2, "han_short")]
    assert shifts_of(held) == pytest.approx([0, 1, -2], abs=0.2)


def test_foreign_headlines_get_a_line_that_moves_no_other_short_text():
    held = [corpus("a", 0), corpus("b", 2, "other_language_short")]
    held.append(corpus("c", -3, "other_language_short", "other_language_headlines"))
    assert shifts_of(held) == pytest.approx([0, 1, -3], abs=0.2)


def test_short_texts_in_two_languages_get_a_line_that_moves_no_longer_one():
    held = [corpus("a", 0), corpus("b", 2, "crosses_languages")]
    held.append(corpus("c", -3, "crosses_languages", "crosses_languages_short"))
    assert shifts_of(held) == pytest.approx([0, 2, -3], abs=0.2)


def test_foreign_headlines_are_moved_so_that_the_shared_threshold_is_a_little_strict_for_them():
    held = [corpus("a", 0), corpus("b", -2, "other_language_short", "other_language_headlines")]
    classifier = calibrated(Classifier(None, ClassifierSettings(features=[])), held, by_kind=True)
    moved = with_headlines_shifted(classifier, headline_shift(classifier, held, 0.3))
    assert choose_threshold(classifier, held[1:]) > 0.35
    assert 0.15 < choose_threshold(moved, held[1:]) < 0.27
    assert np.array_equal(held[0].log_odds(moved), held[0].log_odds(classifier))


def test_a_set_of_hard_pairs_is_taken_to_have_a_quarter_similar():
    held = [corpus("a", 0), corpus("half similar", 0, "other_language_long")]
    assert shifts_of(held) == pytest.approx([0, np.log(1 / 3)], abs=0.2)


def test_a_chinese_headline_and_an_article_are_scored_as_in_other_languages():
    held = [corpus("a", 0), corpus("a", -1, "one_headline"), corpus("b", 2, "other_language_short")]
    held.append(corpus("c", -2, "han_short"))
    polish = corpus("unseen", 0, "one_headline", "other_language_short")
    chinese = corpus("unseen", 0, "han_short", "han_headline_and_article")
    *_, ours, theirs = shifts_of(held, [polish, chinese])
    assert ours == pytest.approx(theirs, abs=0.01)


def test_no_corpus_is_judged_by_a_model_that_saw_it():
    def model(seen):
        return SimpleNamespace(margins=lambda _: seen)

    samples = [SimpleNamespace(corpus=name, features={}) for name in "abcd"]
    held = left_out_in_turn(model("abc"), lambda name: model("abc".replace(name, "")), samples[:3], samples)
    assert len(held) == 7
    assert not any(each.sample.corpus in each.margins for each in held)


def test_the_linear_half_learns_within_its_directions():
    values = np.random.default_rng(0).random((2, 300), dtype=np.float32)
    features = {
        "tfidf_cosine": values[0],
        "embedding_cosine": values[1],
        "shorter_length": np.full(300, 15.0),
    }
    labels = values[0] - 0.2 * values[1] > 0.4
    directions = {"tfidf_cosine": 1, "embedding_cosine": 1}
    weights = fit_linear(SimpleNamespace(features=features, labels=labels, weights=np.ones(300)), directions)
    assert [each[1] for each in weights.values()] == [0, 0]
    margins = linear_parts(feature_matrix(features, list(directions)), features, weights).sum(axis=1)
    assert np.mean((margins > 0) == labels) > 0.85
