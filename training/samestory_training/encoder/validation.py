"""How well an encoder ranks validation pairs, alone and beside shared words."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.metrics import average_precision_score

from samestory.encoding.encoder import Vectors
from samestory_training.data.dataset import Dataset, Pair
from samestory_training.encoder.examples import headline, opening, term_weights
from samestory_training.evaluation.metrics import labels_of

PairSets = dict[str, list[Pair]]
_VIEWS = {
    "titles": (headline, headline),
    "title and article": (headline, opening),
    "articles": (opening, opening),
}
_EMBEDDING_WEIGHTS = np.linspace(0.1, 1, 10)
_MOST_TEXTS = 1000  # of one data set, in each view


@dataclass(frozen=True)
class Precision:
    """Average precision by data set, then by view and by the embedding's weight against the TF-IDF cosine."""

    by_set: dict[str, list[list[float]]]

    @property
    def mean(self) -> float:
        """At each view's best weight: the trees have shared words anyway, so what counts is the rest."""
        return float(np.mean(list(self.by_set.values()), axis=0).max(axis=1).mean())

    def __str__(self) -> str:
        means = np.mean(list(self.by_set.values()), axis=0)
        views = list(enumerate(zip(_VIEWS, means.argmax(axis=1), strict=True)))
        rows = {**self.by_set, "mean": means} if len(self.by_set) > 1 else self.by_set
        return "\n".join(
            f"  {name}: "
            + ", ".join(f"{view} {row[at][-1]:.3f} / {row[at][best]:.3f}" for at, (view, best) in views)
            for name, row in rows.items()
        )


def validation_sets(datasets: Sequence[Dataset]) -> PairSets:
    sets = {dataset.name: _few_enough(dataset.pairs_in("granular", "valid")) for dataset in datasets}
    return {name: pairs for name, pairs in sets.items() if 0 < labels_of(pairs).sum() < len(pairs)}


def precision_of(embed: Callable[[list[str]], Vectors], sets: PairSets) -> Precision:
    return Precision({name: _by_view_and_weight(embed, pairs) for name, pairs in sets.items()})


def _by_view_and_weight(embed: Callable[[list[str]], Vectors], pairs: Sequence[Pair]) -> list[list[float]]:
    documents = dict.fromkeys(side for pair in pairs for side in (pair.a, pair.b))
    shown = {(view, each): view(each) for each in documents for view in (headline, opening)}
    places = {text: place for place, text in enumerate(dict.fromkeys(shown.values()))}
    vectors, terms = embed(list(places)), term_weights().fit_transform(places)
    labels, scores = labels_of(pairs), []
    for first, second in _VIEWS.values():
        a = [places[shown[first, pair.a]] for pair in pairs]
        b = [places[shown[second, pair.b]] for pair in pairs]
        cosines, words = (vectors[a] * vectors[b]).sum(axis=1), terms[a].multiply(terms[b]).sum(axis=1).A1
        mixes = [weight * cosines + (1 - weight) * words for weight in _EMBEDDING_WEIGHTS]
        scores.append([average_precision_score(labels, mix) for mix in mixes])
    return scores


def _few_enough(pairs: list[Pair]) -> list[Pair]:
    if len({side.id for pair in pairs for side in (pair.a, pair.b)}) <= _MOST_TEXTS:
        return pairs
    return random.Random(0).sample(pairs, _MOST_TEXTS // 2)
