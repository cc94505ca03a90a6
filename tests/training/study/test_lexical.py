import math

import pytest

from samestory.errors import InputError
from samestory_training.study.scorers.lexical import tfidf_cosines, tfidf_regression

TRAIN = [("red fox", "red hen", True), ("red fox", "old owl", False)]


def test_tfidf_matches_a_worked_example_and_knows_only_training_words(problem_of):
    test = [("red fox lisbon", "red fox madrid", True), ("lisbon", "lisbon", False)]
    scores = tfidf_cosines(problem_of(TRAIN, TRAIN, test))
    red, rare = 1 + math.log(4 / 3), 1 + math.log(4 / 2)  # in two of three texts, and in one
    assert scores.train == pytest.approx([red**2 / (red**2 + rare**2), 0])
    assert scores.test == pytest.approx([1, 0])


def test_the_regression_learns_which_differences_matter_in_either_order(problem_of):
    # Both kinds of pair have the same cosine, so only the differing words tell them apart.
    train = [("team won today", "team won tonight", True), ("team won today", "team lost today", False)]
    test = [("team lost tonight", "team lost today", True), ("team lost tonight", "team won tonight", False)]
    verdicts = tfidf_regression(problem_of(train * 5, train, test))
    assert verdicts.test == [True, False]
    assert verdicts.valid_f1 == 1


def test_training_texts_without_words_are_refused(problem_of):
    letters = [("a", "b", True), ("a", "c", False)]
    with pytest.raises(InputError, match="no training text has a word"):
        tfidf_cosines(problem_of(letters, TRAIN, TRAIN))


def test_a_split_with_one_class_is_refused(problem_of):
    with pytest.raises(InputError, match="`valid` does not have both"):
        problem_of(TRAIN, TRAIN[:1], TRAIN)
