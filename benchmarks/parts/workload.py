"""The real pairs that the serving benchmarks send, and each system's accuracy on them."""

import random
from pathlib import Path
from statistics import mean
from typing import Any

import orjson

from benchmarks.parts.clients import Call
from samestory.analysis.terms import Floats
from samestory.encoding.cache import Cache
from samestory.encoding.encoder import DEFAULT_ENCODER
from samestory.scoring.analyser import pair_cosines
from samestory.scoring.bundles.bundle import ENGLISH_MODEL, find_bundle, load_bundle
from samestory.scoring.scorer import Scorer
from samestory_training.data.dataset import Document, Pair
from samestory_training.data.loading import load_dataset
from samestory_training.evaluation.measuring import CACHE_BYTES, macro_f1_by_set, pairs_by_set
from samestory_training.evaluation.metrics import best_shared_threshold, labels_of, macro_f1
from samestory_training.fitting.embeddings import open_embedder, open_embedders


class Workload:
    def __init__(self, data: Path) -> None:
        self.datasets = [load_dataset(folder) for folder in sorted((data / "events").iterdir())]
        self.pairs = [pair for dataset in self.datasets for pair in dataset.pairs_in("granular", "test")]
        random.Random(0).shuffle(self.pairs)

    def pair(self, number: int) -> Pair:
        return self.pairs[number % len(self.pairs)]

    def unseen(self, number: int, method: str = "hybrid", model: str = ENGLISH_MODEL) -> Call:
        """A word of its own goes before both titles, which makes the articles new to a cache."""
        stamp = "".join(chr(ord("a") + int(digit)) for digit in str(number % 10**7)) + " "
        body = {**_sides(self.pair(number), stamp), "method": method, "model": model}
        return "/similarity/granular", orjson.dumps(body)

    def batch(self, start: int, size: int, **options: object) -> Call:
        pairs = [_sides(self.pair(number)) for number in range(start, start + size)]
        return "/similarity/granular/batch", orjson.dumps({"pairs": pairs, **options})

    def accuracy(self) -> tuple[dict[str, float], Floats]:
        """Mean test macro-F1 of each method and of the peers' cosine; and that cosine for every pair."""
        bundle = load_bundle(find_bundle(ENGLISH_MODEL))
        with open_embedder(DEFAULT_ENCODER) as embedder, open_embedders(bundle.encoders) as own:

            def cosines(pairs: list[Pair]) -> Floats:
                texts = [side.whole for pair in pairs for side in (pair.a, pair.b)]
                return pair_cosines(embedder.embed(texts, DEFAULT_ENCODER.max_tokens))

            valid, test = (
                pairs_by_set(self.datasets, "granular", split).values() for split in ("valid", "test")
            )
            threshold = best_shared_threshold([(labels_of(pairs), cosines(pairs)) for pairs in valid])
            peers = mean(macro_f1(labels_of(pairs), cosines(pairs) >= threshold) for pairs in test)
            scorer = Scorer(bundle, own, Cache(CACHE_BYTES))
            ours = macro_f1_by_set(scorer, "granular", self.datasets, "test")
            scores = {"cosine": peers, **{method: mean(each.values()) for method, each in ours.items()}}
            return scores, cosines(self.pairs)


def record(document: Document, stamp: str = "") -> dict[str, Any]:
    return {"title": stamp + document.title, "text": document.text}


def _sides(pair: Pair, stamp: str = "") -> dict[str, Any]:
    return {"a": record(pair.a, stamp), "b": record(pair.b, stamp)}
