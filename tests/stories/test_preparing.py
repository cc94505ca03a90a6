"""A batch's articles, read in steps."""

import numpy as np
import pytest

from samestory.records.article import Article
from samestory.scoring.judge import Judge
from samestory.stories import pairs
from samestory.stories.batch import preparing
from samestory.stories.batch.grouping import group_articles
from samestory.stories.pairs import untracked
from tests.news import FEED

ARTICLES = [Article.of(each["title"]) for each in FEED] + [
    Article.of(each["title"], each["text"] * 3) for each in FEED
]


@pytest.mark.parametrize(("exact_steps", "kind"), [(6, np.float32), (2, np.float16)])
def test_all_short_articles_carry_vectors_of_one_precision(engine, monkeypatch, exact_steps, kind):
    monkeypatch.setattr(preparing, "_ARTICLES_PER_STEP", 2)
    monkeypatch.setattr(preparing, "_MOST_EXACT_STEPS", exact_steps)
    scorer = engine.scorer()
    readings = preparing.prepared(scorer, iter(ARTICLES), untracked)
    vectors = np.array([each.analysis.vector for each in readings[: len(FEED)]])
    assert vectors.dtype == kind and readings[len(FEED)].analysis.vector is None
    expected = scorer.embeddings(scorer.analyse_articles(ARTICLES[: len(FEED)]))
    np.testing.assert_allclose(vectors, expected, atol=1e-3)


def test_steps_and_threads_change_nothing(engine, monkeypatch):
    judge, ids = Judge.of(engine.scorer()), list(map(str, range(len(ARTICLES))))
    at_once = group_articles(judge, ARTICLES, ids)
    monkeypatch.setattr(pairs, "_PAIRS_PER_STEP", 2)
    monkeypatch.setattr(pairs, "_PAIRS_PER_PASS", 9)
    monkeypatch.setattr(judge.scorer, "threads", 2)
    assert group_articles(judge, ARTICLES, ids) == at_once
    assert 1 < len(at_once.stories) < len(FEED)
