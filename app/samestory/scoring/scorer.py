"""Scores pairs of analysed articles with one bundle. Needs no HTTP, and is safe between threads."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from samestory import metrics
from samestory.analysis.article import Analysis
from samestory.analysis.terms import Floats
from samestory.encoding.cache import Cache
from samestory.encoding.encoder import Embedder, Vectors
from samestory.errors import InputError
from samestory.records.article import Article
from samestory.records.dates import Published
from samestory.scoring.analyser import Analyser, pair_cosines
from samestory.scoring.block import Block
from samestory.scoring.bundles.bundle import Bundle, EncoderUse, TaskModel
from samestory.scoring.bundles.classifier import Classifier, Doubles, log_odds_of, probability_of
from samestory.scoring.bundles.manifest import FastSettings, TaskSettings
from samestory.scoring.bundles.topics import topic_features
from samestory.scoring.features import (
    AnalysedPair,
    Features,
    embedding_features,
    hybrid_features,
    lexical_features,
    select_rows,
)
from samestory.scoring.rules import COPY_FEATURES, are_copies, gap_penalty, gaps_in_days
from samestory.scoring.windows import Windows, own_vectors, pair_vectors
from samestory.tasks import Method, Task
from samestory.text.content import Content
from samestory.work import checkpoint

PROBABILITY_DIGITS = 6


@dataclass(frozen=True)
class Scores:
    """Arrays with one entry a pair."""

    pairs: Sequence[AnalysedPair]  # as compared, so without shared boilerplate
    probability: Doubles
    threshold: float
    weight: float
    features: Features  # `embedding_cosine` and `interpolated` are NaN where `fast` did without them
    copy_wording: NDArray[np.bool_]
    gap_penalty: Doubles
    topics: Floats | None = None  # pair x side x topic

    @property
    def similar(self) -> NDArray[np.bool_]:
        return self.probability >= self.threshold

    @property
    def is_near_copy(self) -> NDArray[np.bool_]:
        return self.similar & self.copy_wording


class Scorer:
    def __init__(
        self,
        bundle: Bundle,
        embedders: Embedder | Mapping[EncoderUse, Embedder],
        cache: Cache,
        threads: int = 1,
        world: "Callable[[], Scorer | None] | None" = None,
    ) -> None:
        """A lone embedder serves every use. `world` gives the scorer for other languages, if it can."""
        by_use = embedders if isinstance(embedders, Mapping) else dict.fromkeys(bundle.encoders, embedders)
        self.bundle = bundle
        self.world = world
        self.cache = cache
        self.threads = threads  # that a large batch may use
        self._analysers = {
            task: Analyser(model.lexicon, model.vocabulary, by_use[task], cache)
            for task, model in bundle.tasks.items()
        }
        self._paper_analysers = {
            task: Analyser(model.lexicon, model.vocabulary, by_use["paper"], cache)
            for task, model in bundle.tasks.items()
        }

    def analyse(self, article: Article, task: Task = "granular") -> Analysis:
        """Cached by content. Raises InputError for an article without words."""
        self.bundle.task(task)
        return self._analysers[task].analyse(article)

    def analyse_articles(self, articles: Sequence[Article], task: Task = "granular") -> list[Analysis]:
        """Several times cheaper for each headline than `analyse`."""
        self.bundle.task(task)
        return self._analysers[task].analyse_articles(articles)

    def analyse_contents(self, contents: Sequence[Content], task: Task = "granular") -> list[Analysis]:
        """For text that was cleaned already: cleaning it again could change it. Cached by content."""
        self.bundle.task(task)
        return self._analysers[task].analyse_contents(contents)

    def analyse_content(
        self, content: Content, published: Published | None = None, task: Task = "granular"
    ) -> Analysis:
        (analysis,) = self.analyse_contents([content], task)
        return replace(analysis, published=published) if published else analysis

    def embeddings(self, analyses: Sequence[Analysis]) -> Vectors:
        """The unit vectors that the same-event `hybrid` compares."""
        settings = self.bundle.task("granular").settings.hybrid
        windows = Windows(settings.max_tokens, settings.long_tokens)
        return own_vectors(self._analysers["granular"], windows, analyses)

    def threshold(self, task: Task, method: Method) -> float:
        """The tuned threshold. Raises InputError when the bundle lacks the task or the method."""
        settings = self.bundle.task(task).settings
        if method == "fast" and not settings.fast:
            raise InputError("invalid_request", f"the {task} task has no `fast` method; use hybrid or paper")
        return (settings.paper if method == "paper" else settings.hybrid).threshold

    def identity(self, method: Method) -> dict[str, str]:
        """The `model` object of a reply."""
        return {"name": self.bundle.name, "version": self.bundle.version, "method": method}

    def score(
        self,
        pairs: Sequence[AnalysedPair],
        task: Task = "granular",
        method: Method = "hybrid",
        threshold: float | None = None,
    ) -> Scores:
        """Score one pair or more; a few thousand at a time keeps memory small."""
        tuned = self.threshold(task, method)
        threshold = tuned if threshold is None else threshold
        model, analyser = self.bundle.task(task), self._analysers[task]
        settings = model.settings
        checkpoint()
        with metrics.timed("features"):
            trimmed = analyser.trimmed(pairs)
            block = Block.of(trimmed)
            features = lexical_features(block, _features_needed(model.settings, method))
        copies = are_copies(features, settings.copies) if settings.copies else np.zeros(len(pairs), bool)
        penalty = np.zeros(len(pairs))
        if settings.gap and method != "paper":  # a reprint is one however late it comes
            penalty = gap_penalty(gaps_in_days(block), settings.gap) * ~copies
        weight = (settings.paper if method == "paper" else settings.hybrid).weight
        topics = None
        if method == "paper":
            tfidf, embedding = self._paper_analysers[task].paper_cosines(pairs, settings.paper.max_tokens)
            features = {"tfidf_cosine": tfidf, **embedding_features(tfidf, embedding, weight)}
            log_odds = _classify(model.paper, features)
        elif method == "fast":
            log_odds = _cascade(model, analyser, block, features, log_odds_of(threshold) + penalty)
        else:
            log_odds, topics = _hybrid(model, analyser, block, features)
        metrics.count("pairs", len(pairs), task, method)
        metrics.count("transformer_pairs", int(np.isfinite(features["interpolated"]).sum()), task, method)
        # Rounded before the comparison, so that a reply's `similar` agrees with the number beside it.
        probability = probability_of(log_odds - penalty).round(PROBABILITY_DIGITS)
        return Scores(trimmed, probability, threshold, weight, features, copies, penalty, topics)


def is_unsure(margins: Doubles, features: Features, fast: FastSettings) -> NDArray[np.bool_]:
    """`margins` are the lexical classifier's log-odds above the threshold's."""
    is_short = features["shorter_length"] < fast.short_length
    below = np.where(is_short, fast.short_band.below, fast.band.below)
    above = np.where(is_short, fast.short_band.above, fast.band.above)
    # Two languages share few words whatever they report, so that proves nothing.
    return ((margins > -below) | (features["may_cross_languages"] > 0)) & (margins < above)


def _features_needed(settings: TaskSettings, method: Method) -> set[str]:
    needed = set(COPY_FEATURES if settings.copies else ())
    if method != "paper":
        needed.update(settings.hybrid.classifier.features, ["tfidf_cosine"])
    if method == "fast" and settings.fast:
        needed.update(settings.fast.classifier.features)
    return needed


def _classify(classifier: Classifier, features: Features) -> Doubles:
    with metrics.timed("classify"):
        return classifier.log_odds(features)


def _hybrid(
    model: TaskModel, analyser: Analyser, block: Block, features: Features
) -> tuple[Doubles, Floats | None]:
    """Adds the transformer's features to `features`."""
    settings = model.settings.hybrid
    vectors = pair_vectors(analyser, Windows(settings.max_tokens, settings.long_tokens), block)
    features.update(hybrid_features(features, pair_cosines(vectors), settings.weight))
    topics = None
    if model.topics:
        topics = model.topics.distributions(block.sides, vectors).reshape(len(block), 2, -1)
        features.update(topic_features(topics[:, 0], topics[:, 1]))
    return _classify(model.hybrid, features), topics


def _cascade(model: TaskModel, analyser: Analyser, block: Block, features: Features, bar: Doubles) -> Doubles:
    """Adds the transformer's features to `features`, as NaN where they were not needed."""
    assert model.fast and model.settings.fast
    log_odds = _classify(model.fast, features)
    unsure = np.flatnonzero(is_unsure(log_odds - bar, features, model.settings.fast))
    their_features = select_rows(features, unsure) if len(unsure) else {}
    if len(unsure):
        log_odds[unsure], _ = _hybrid(model, analyser, block.select(unsure), their_features)
    for name in {"embedding_cosine", "interpolated", *their_features} - features.keys():
        features[name] = np.full(len(block), np.nan, dtype=np.float32)
        features[name][unsure] = their_features.get(name, ())
    return log_odds
