"""The pairs that the same-event classifier learns from: real ones in several views, and made-up ones."""

import random
from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from training import views
from training.data.dataset import Document, Pair
from training.fitting.variations import Variations
from training.fitting.workbench import Sample, Workbench

Item = TypeVar("Item")
# How feeds shorten the two sides, and the weight of each beside the whole articles' 1.
SHORT_VIEWS: dict[str, tuple[views.View, views.View, float]] = {
    "headlines": (views.headline, views.headline, 0.5),
    "headline and article": (views.headline, views.unchanged, 0.4),
    "leads": (views.lead, views.lead, 0.2),
    "lead and article": (views.unchanged, views.lead, 0.2),
    "briefs": (views.brief, views.brief, 0.4),
}
_LENGTHS = (views.unchanged, views.brief, views.brief, views.lead, views.headline)
_MOST_VARIED = 1500
_MADE_UP_WEIGHT = 0.3


def real_samples(bench: Workbench, pairs_by_set: dict[str, list[Pair]]) -> tuple[list[Sample], list[Sample]]:
    """Whole articles, and their shortened views. A large data set counts for more, but less than its size."""
    whole, short = [], []
    mean_size = np.mean([len(pairs) for pairs in pairs_by_set.values()])
    for name, pairs in pairs_by_set.items():
        weight = float(np.sqrt(mean_size / len(pairs)))
        whole.append(bench.sample(name, pairs, weight))
        for view, (first, second, share) in SHORT_VIEWS.items():
            shortened = views.viewed(pairs, first, second)
            if shortened != pairs:
                short.append(bench.sample(f"{name}, {view}", shortened, weight * share))
    return whole, short


def made_up_samples(bench: Workbench, pairs_by_set: dict[str, list[Pair]]) -> dict[str, Sample]:
    """`copies` are the same event. `templates` and `look-alikes` have other names and figures, and are not."""
    rng = random.Random(bench.seed)
    pairs = [pair for each in pairs_by_set.values() for pair in each]
    documents = list(dict.fromkeys(side for pair in pairs for side in (pair.a, pair.b)))
    variations = Variations(documents, bench.analyser.lexicon, bench.seed)
    originals = [rng.choice(_LENGTHS)(each) for each in _some(documents, rng)]
    retold = [
        (view(pair.a), view(pair.b))
        for pair in _some([pair for pair in pairs if pair.label], rng)
        for view in [rng.choice(_LENGTHS)]
    ]

    def with_other_facts(sides: Sequence[tuple[Document, Document]], all_names: bool) -> list[Pair]:
        return [
            Pair(a, other, False) for a, b in sides if (other := variations.with_other_facts(b, all_names))
        ]

    made = {
        "copies": [Pair(each, variations.copy_of(each), True) for each in originals],
        "templates": with_other_facts([(each, each) for each in originals], all_names=False),
        "look-alikes": with_other_facts(retold, all_names=True),
    }
    return {name: bench.sample(name, pairs, _MADE_UP_WEIGHT) for name, pairs in made.items() if pairs}


def _some(items: list[Item], rng: random.Random) -> list[Item]:
    return rng.sample(items, min(len(items), _MOST_VARIED))
