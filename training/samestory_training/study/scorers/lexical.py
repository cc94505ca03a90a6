"""The two TF-IDF methods."""

from typing import Any

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from samestory.errors import InputError
from samestory_training.data.dataset import SPLITS
from samestory_training.evaluation.metrics import labels_of
from samestory_training.study.problem import Problem, Similarities, Verdicts

_INVERSE_PENALTIES = (0.1, 1.0, 10.0, 100.0)


def tfidf_cosines(problem: Problem) -> Similarities:
    vectors = _tfidf_vectors(problem)
    return problem.similarities(lambda left, right: vectors[left].multiply(vectors[right]).sum(axis=1))


def tfidf_regression(problem: Problem) -> Verdicts:
    """Logistic regression on the absolute difference of the two vectors, its penalty chosen on valid."""
    vectors = _tfidf_vectors(problem)
    train, valid, test = (abs(vectors[left] - vectors[right]) for left, right in map(problem.rows, SPLITS))
    candidates = []
    for inverse_penalty in _INVERSE_PENALTIES:
        model = LogisticRegression(C=inverse_penalty, max_iter=1000)
        model.fit(train, labels_of(problem.pairs("train")))
        probabilities = (model.predict_proba(rows)[:, 1] for rows in (valid, test))
        candidates.append(Verdicts.from_probabilities(problem.pairs("valid"), *probabilities))
    return max(candidates, key=lambda verdicts: verdicts.valid_f1)


def _tfidf_vectors(problem: Problem) -> Any:
    try:
        vectorizer = TfidfVectorizer().fit(problem.train_texts)
    except ValueError as error:
        raise InputError(
            "no_vocabulary", f"{problem.dataset.name}: no training text has a word of two letters or more"
        ) from error
    return vectorizer.transform(problem.texts)
