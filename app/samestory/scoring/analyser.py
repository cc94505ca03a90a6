"""Analyses articles through the cache, and measures pairs of them. Training and serving both use it."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from samestory import metrics
from samestory.analysis.article import Analysis, analyse, analyse_many
from samestory.analysis.lexicon import Lexicon
from samestory.analysis.terms import Floats, Table
from samestory.analysis.tfidf import Vocabulary
from samestory.boilerplate.shared_text import without_shared_boilerplate
from samestory.encoding.cache import Cache
from samestory.encoding.encoder import Embedder, Vectors, window
from samestory.records.article import Article
from samestory.scoring.features import AnalysedPair
from samestory.text.content import Content, content_of
from samestory.text.pipeline import Story

_CHARS_AT_ONCE = 40_000  # a few hundred headlines, or a few articles


class Analyser:
    def __init__(self, lexicon: Lexicon, vocabulary: Vocabulary, embedder: Embedder, cache: Cache) -> None:
        self.lexicon = lexicon
        self.vocabulary = vocabulary
        self._embedder = embedder
        self._cache = cache

    def analyse(self, article: Article) -> Analysis:
        """Raises InputError for an article without words."""
        return self.analyse_articles([article])[0]

    def analyse_articles(self, articles: Sequence[Article]) -> list[Analysis]:
        keys = [(self.lexicon, article.digest()) for article in articles]
        found = self._analysed(keys, lambda place: content_of(articles[place]))
        return [
            replace(analysis, published=article.published, warnings=analysis.warnings + article.warnings)
            if article.published or article.warnings
            else analysis
            for analysis, article in zip(found, articles, strict=True)
        ]

    def analyse_contents(self, contents: Sequence[Content]) -> list[Analysis]:
        keys = [(self.lexicon, "cleaned", Article.of(each.title, each.text).digest()) for each in contents]
        return self._analysed(keys, contents.__getitem__)

    def trimmed(self, pairs: Sequence[AnalysedPair]) -> list[AnalysedPair]:
        """The pairs, with any boilerplate that both sides carry taken out."""
        return [
            (self._retold(a, stories[0]), self._retold(b, stories[1]))
            if a.sentence_keys and (stories := without_shared_boilerplate(a, b, self.lexicon))
            else (a, b)
            for a, b in pairs
        ]

    def embeddings(self, analyses: Sequence[Analysis], max_tokens: int) -> Vectors:
        unknown = [analysis.opening for analysis in analyses if analysis.vector is None]
        if len(unknown) == len(analyses):
            return self._embed(unknown, max_tokens)
        made = iter(self._embed(unknown, max_tokens) if unknown else ())
        return np.array([next(made) if each.vector is None else each.vector for each in analyses], np.float32)

    def paper_cosines(self, pairs: Sequence[AnalysedPair], max_tokens: int) -> tuple[Floats, Floats]:
        """The TF-IDF and embedding cosines of the whole texts, boilerplate and all."""
        texts = [side.content.whole for pair in pairs for side in pair]
        vectors = {text: self._paper_vector(text) for text in dict.fromkeys(texts)}
        tfidf = [vectors[a].overlap(vectors[b])[0, 0] for a, b in zip(texts[::2], texts[1::2], strict=True)]
        embeddings = self._embed([window(text, max_tokens) for text in texts], max_tokens)
        return np.minimum(np.array(tfidf, dtype=np.float32), 1), pair_cosines(embeddings)

    def _analysed(self, keys: Sequence[Hashable], content_at: Callable[[int], Content]) -> list[Analysis]:
        found: dict[Hashable, Analysis] = {key: self._cache.get(key) for key in keys}
        missing = {key: place for place, key in enumerate(keys) if not found[key]}
        metrics.count("lookups", len(keys) - len(missing), "analysis", "hit")
        metrics.count("lookups", len(missing), "analysis", "miss")
        for part in _in_parts(missing, content_at):
            with metrics.timed("analyse"):
                analyses = analyse_many(list(part.values()), self.lexicon)
            for key, analysis in zip(part, analyses, strict=True):
                found[key] = analysis
                self._cache.put(key, analysis, analysis.nbytes)
        return [found[key] for key in keys]

    def _embed(self, texts: Sequence[str], max_tokens: int) -> Vectors:
        with metrics.timed("embed"):
            return self._embedder.embed(texts, max_tokens)

    def _paper_vector(self, text: str) -> Table:
        key = (self.vocabulary, Article.of(text=text).digest())
        vector: Table | None = self._cache.get(key)
        if vector is None:
            vector = self.vocabulary.vector(text)
            self._cache.put(key, vector, vector.nbytes + 500)
        return vector

    def _retold(self, analysis: Analysis, story: Story) -> Analysis:
        key = (self.lexicon, "trimmed", Article((story.title,), story.sentences).digest())
        trimmed: Analysis | None = self._cache.get(key)
        if trimmed is None:
            trimmed = analyse(analysis.content, self.lexicon, story)
            self._cache.put(key, trimmed, trimmed.nbytes)
        return replace(trimmed, content=analysis.content, published=analysis.published)


def _in_parts(
    places: dict[Hashable, int], content_at: Callable[[int], Content]
) -> Iterator[dict[Hashable, Content]]:
    part: dict[Hashable, Content] = {}
    size = 0
    for key, place in places.items():
        part[key] = content = content_at(place)
        size += len(content.title) + len(content.text)
        if size >= _CHARS_AT_ONCE:
            yield part
            part, size = {}, 0
    if part:
        yield part


def pair_cosines(vectors: Vectors) -> Floats:
    """Of unit vectors laid out a, b, a, b."""
    return np.asarray(np.clip((vectors[::2] * vectors[1::2]).sum(axis=1), -1, 1))
