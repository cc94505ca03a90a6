"""One task's data, with its vocabularies and the serving code that measures its pairs."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from samestory.analysis.article import Analysis
from samestory.analysis.lexicon import Lexicon
from samestory.encoding.cache import Cache
from samestory.encoding.encoder import Embedder, EncoderSpec
from samestory.progress import track
from samestory.records.article import Article
from samestory.scoring.analyser import Analyser, pair_cosines
from samestory.scoring.block import Block
from samestory.scoring.features import AnalysedPair, Features, hybrid_features, lexical_features, select_rows
from samestory.scoring.windows import Windows, pair_vectors
from samestory.tasks import Task
from samestory_training.data.dataset import Dataset, Document, Pair, Split
from samestory_training.evaluation.measuring import CACHE_BYTES, pairs_by_set
from samestory_training.evaluation.metrics import labels_of
from samestory_training.fitting.vocabularies import fit_vocabulary

_PAIRS_AT_ONCE = 4096


@dataclass(frozen=True)
class Sample:
    """Pairs of one data set, in one view, with their features."""

    name: str
    pairs: Sequence[Pair]
    analysed: Sequence[AnalysedPair]
    features: Features
    weights: NDArray[np.float64]
    corpus: str = ""  # the data set, without the view

    @cached_property
    def labels(self) -> NDArray[np.bool_]:
        return labels_of(self.pairs)

    def where(self, is_kept: NDArray[np.bool_]) -> "Sample":
        rows = is_kept.nonzero()[0].tolist()
        return replace(
            self,
            pairs=[self.pairs[row] for row in rows],
            analysed=[self.analysed[row] for row in rows],
            features=select_rows(self.features, rows),
            weights=self.weights[rows],
        )


class Workbench:
    def __init__(
        self,
        task: Task,
        datasets: Sequence[Dataset],
        encoder: EncoderSpec,
        embedder: Embedder,
        lexicon: Lexicon,
        seed: int = 0,
        max_tokens: int | None = None,
        paper: tuple[Embedder, int | None] | None = None,
        long_tokens: int | None = None,
    ) -> None:
        """`paper` is that method's embedder and window, where they are not `hybrid`'s."""
        self.task = task
        self.datasets = datasets
        self.seed = seed
        self.max_tokens = min(max_tokens or encoder.max_tokens, encoder.max_tokens)
        self._long_tokens = long_tokens
        self.has_fixed_window = max_tokens is not None
        self.documents = training_documents(datasets)
        self.analyser = Analyser(lexicon, fit_vocabulary(self.documents), embedder, Cache(CACHE_BYTES))
        paper_embedder, paper_tokens = paper or (embedder, None)
        self.paper_tokens = min(paper_tokens or self.max_tokens, encoder.max_tokens)
        self.paper_analyser = Analyser(lexicon, self.analyser.vocabulary, paper_embedder, Cache(CACHE_BYTES))
        self._analyses: dict[tuple[str, str], Analysis] = {}

    def pairs(self, split: Split, most: int | None = None) -> dict[str, list[Pair]]:
        """By data set, at most `most` of each."""
        return {
            name: random.Random(self.seed).sample(pairs, most) if most and len(pairs) > most else pairs
            for name, pairs in pairs_by_set(self.datasets, self.task, split).items()
        }

    def analyse(self, document: Document) -> Analysis:
        """Without its date: the classifiers must not learn from dates."""
        key = document.title, document.text
        if key not in self._analyses:
            self._analyses[key] = self.analyser.analyse(Article.of(*key))
        return self._analyses[key]

    def analyse_pairs(self, pairs: Sequence[Pair]) -> list[AnalysedPair]:
        return [(self.analyse(pair.a), self.analyse(pair.b)) for pair in pairs]

    def sample(self, corpus: str, pairs: Sequence[Pair], weight: float = 1, view: str = "") -> Sample:
        """With the lexical features; `embed` adds the rest."""
        name = f"{corpus}, {view}" if view else corpus
        analysed: list[AnalysedPair] = []
        parts = []
        for start in track(range(0, len(pairs), _PAIRS_AT_ONCE), f"Measuring {name}"):
            analysed += self.analyser.trimmed(self.analyse_pairs(pairs[start : start + _PAIRS_AT_ONCE]))
            parts.append(lexical_features(analysed[start:]))
        return Sample(
            name, pairs, analysed, joined_features(parts), np.full(len(pairs), float(weight)), corpus
        )

    def windows(self, max_tokens: int) -> Windows:
        return Windows(max_tokens, self._long_tokens and min(self._long_tokens, max_tokens))

    def embed(self, samples: Sequence[Sample], max_tokens: int, weight: float) -> None:
        for sample in samples:
            vectors = pair_vectors(self.analyser, self.windows(max_tokens), Block.of(sample.analysed))
            sample.features.update(hybrid_features(sample.features, pair_cosines(vectors), weight))


def training_documents(datasets: Sequence[Dataset]) -> list[Document]:
    return distinct([each for dataset in datasets for each in dataset.documents_in("train")])


def distinct(documents: Sequence[Document]) -> list[Document]:
    """Two data sets may label the same articles."""
    return list({(each.title, each.text, each.topic): each for each in documents}.values())


def joined_features(parts: Sequence[Features]) -> Features:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def pooled(samples: Sequence[Sample]) -> Sample:
    return Sample(
        "pooled",
        [pair for sample in samples for pair in sample.pairs],
        [pair for sample in samples for pair in sample.analysed],
        joined_features([sample.features for sample in samples]),
        np.concatenate([sample.weights for sample in samples]),
    )


def tune_weight(score: Callable[[float], float]) -> tuple[float, dict[float, float]]:
    """The best `w` of the paper's grid, then of a finer one around it, with every score that was tried."""
    scores = {weight: score(weight) for weight in (0.0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.0)}
    coarse = max(scores, key=scores.__getitem__)
    finer = {round(coarse + step, 2) for step in (-0.15, -0.1, -0.05, 0.05, 0.1, 0.15)} - scores.keys()
    scores.update({weight: score(weight) for weight in sorted(finer) if 0 < weight < 1})
    return max(scores, key=scores.__getitem__), dict(sorted(scores.items()))
