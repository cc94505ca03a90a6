from types import SimpleNamespace

import numpy as np
import pytest

from app.scoring.classifier import Classifier, feature_matrix, probability_of
from app.scoring.kinds import LANGUAGE_KINDS, LENGTH_KINDS
from app.scoring.linear import linear_parts
from app.scoring.manifest import ClassifierSettings
from training.fitting.calibration import HeldOut, calibrated, left_out_in_turn
from training.fitting.linear import fit_linear

PAIRS = 4000
LEANT_ON = ("character_cosine", "template_names", "template_numbers", "other_serial")


def corpus(name, offset, kind=None):
    """Its true log-odds are the margins plus `offset`."""
    rng = np.random.default_rng(0)
    margins = rng.normal(0, 2, PAIRS)
    features = {each: np.full(PAIRS, float(each == kind)) for each in LENGTH_KINDS + LANGUAGE_KINDS}
    features |= dict.fromkeys(LEANT_ON, np.zeros(PAIRS))
    labels = rng.random(PAIRS) < probability_of(margins + offset)
    return HeldOut(SimpleNamespace(name=name, corpus=name, labels=labels, features=features), margins)


def test_each_kind_gets_its_own_line_and_an_odd_corpus_bends_none():
    held = [corpus("a", 1), corpus("b", 1), corpus("odd", -3)]
    held += [corpus("a", -1, "two_headlines"), corpus("c", 2.5, "crosses_languages")]
    classifier = calibrated(Classifier(None, ClassifierSettings(features=[])), held, by_kind=True)
    shifts = [np.mean(each.log_odds(classifier) - each.margins) for each in held]
    assert shifts == pytest.approx([1, 1, 1, -1, 2.5], abs=0.2)


def test_short_texts_in_other_languages_move_halfway_from_the_english_line():
    held = [corpus("a", 0), corpus("b", 2, "other_language_short"), corpus("c", -2, "han_short")]
    classifier = calibrated(Classifier(None, ClassifierSettings(features=[])), held, by_kind=True)
    shifts = [np.mean(each.log_odds(classifier) - each.margins) for each in held]
    assert shifts == pytest.approx([0, 1, -2], abs=0.2)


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
