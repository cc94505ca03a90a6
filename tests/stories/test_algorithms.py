"""The sparse, capped algorithms against their exact forms."""

import numpy as np
import pytest
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from samestory.records.article import Article
from samestory.scoring.judge import Judge, support_of
from samestory.scoring.reading import Reading
from samestory.stories.batch import neighbours
from samestory.stories.linkage import average_linkage
from tests.news import FERRY, STRIKE


def together(labels):
    return labels[:, None] == labels[None, :]


@pytest.mark.parametrize("seed", range(5))
def test_linkage_agrees_with_scipy(seed):
    chance = np.random.default_rng(seed)
    condensed = chance.integers(1, 10**6, 60 * 59 // 2) * (chance.random(60 * 59 // 2) < 0.3)
    totals = sparse.csr_array(squareform(condensed))
    labels = average_linkage(totals, totals, np.ones(60, np.int64), 250_000)
    expected = hierarchy.fcluster(hierarchy.linkage(1e6 - condensed, "average"), 750_000, "distance")
    assert (together(labels) == together(expected)).all()


def test_linkage_needs_a_link_and_survives_ties():
    totals = sparse.csr_array(5 - 5 * np.eye(6, dtype=np.int64))
    halves = np.array([0, 0, 0, 1, 1, 1])
    links = sparse.csr_array(together(halves).astype(np.int64))
    assert average_linkage(totals, links, np.ones(6, np.int64), 5).tolist() == halves.tolist()


def test_term_neighbours_are_the_nearest_by_cosine():
    matrix = neighbours.unit_rows(sparse.random_array((200, 300), density=0.1, rng=0, format="csr"))
    cosines = (matrix @ matrix.T).toarray() - 2 * np.eye(200)
    found = neighbours.term_neighbours(matrix, np.arange(200), 3)
    assert (found.other.reshape(200, 3) == np.argsort(-cosines)[:, :3]).all()


def test_cells_find_the_neighbours_of_an_exact_search(monkeypatch):
    chance = np.random.default_rng(0)
    vectors = np.repeat(chance.normal(size=(200, 32)), 5, axis=0) + 0.3 * chance.normal(size=(1000, 32))
    vectors = chance.permutation(vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)
    exact = neighbours.vector_neighbours(vectors, 4)
    monkeypatch.setattr(neighbours, "_LARGEST_EXACT_SEARCH", 100)
    by_cells = neighbours.vector_neighbours(vectors, 4)
    assert (
        len(np.intersect1d(exact.row * 1000 + exact.other, by_cells.row * 1000 + by_cells.other))
        > 0.97 * 4000
    )


def test_a_no_between_headlines_counts_for_more_than_between_articles(engine):
    scorer = engine.scorer()
    full = [Article.of(each["title"], each["text"] * 3) for each in (FERRY, STRIKE)]
    pairs = [tuple(Reading.of_many(scorer, each)) for each in (full, [Article(x.titles) for x in full])]
    articles, headlines = Judge.of(scorer).weigh(pairs)
    assert articles["support"] == support_of(articles["probability"])
    assert 0 < headlines["support"] < support_of(headlines["probability"]) / 2
    assert np.isfinite(Judge.of(scorer, "hybrid", 0).weigh(pairs)["support"]).all()
