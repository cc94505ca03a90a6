from dataclasses import replace

import numpy as np
import pytest

from samestory.encoding.cache import Cache
from samestory.records.article import Article
from samestory.scoring.scorer import Scorer
from tests.encoders import vector_of


class WindowEmbedder:
    def embed(self, texts, max_tokens):
        return np.array([vector_of(f"{max_tokens} {text}") for text in texts])


def article(subject, sentences):
    text = " ".join(f"The {subject} lost {day} sailings." for day in range(sentences))
    return Article.of(f"Trouble for the {subject}", text)


def scorer_with(engine, long_tokens):
    bundle = engine.bundle()
    model = bundle.task("granular")
    hybrid = model.settings.hybrid.model_copy(update={"max_tokens": 64, "long_tokens": long_tokens})
    model = replace(model, settings=model.settings.model_copy(update={"hybrid": hybrid}))
    return Scorer(replace(bundle, tasks={"granular": model}), WindowEmbedder(), Cache(0))


@pytest.mark.parametrize("long_tokens", [24, None])
@pytest.mark.parametrize("is_kept", [False, True])
@pytest.mark.parametrize("rows", [[0], [1], [2], [3], [0, 1, 2, 3]])
def test_only_two_long_articles_get_the_narrow_window(engine, long_tokens, is_kept, rows):
    scorer = scorer_with(engine, long_tokens)
    sides = scorer.analyse_articles(
        [article("ferry", 40), article("barge", 50), article("yacht", 0), article("tug", 2)]
    )
    if is_kept:  # as a collection does
        sides = [replace(x, vector=vector) for x, vector in zip(sides, scorer.embeddings(sides), strict=True)]
    ferry, barge, yacht, tug = sides
    cases = [(ferry, barge, long_tokens or 64), (ferry, yacht, 64), (tug, barge, 64), (yacht, tug, 64)]
    cases = [cases[row] for row in rows]
    expected = [np.dot(*WindowEmbedder().embed([a.opening, b.opening], tokens)) for a, b, tokens in cases]
    scores = scorer.score([(a, b) for a, b, _ in cases])
    np.testing.assert_allclose(scores.features["embedding_cosine"], expected, atol=1e-6)
