"""The pairs that the same-event classifier learns from: real ones in several views, and made-up ones."""

import random
from collections.abc import Callable

import numpy as np

from training.data.dataset import Document, Pair
from training.evaluation import views
from training.fitting.variations import Variations
from training.fitting.workbench import Sample, Workbench

# How feeds shorten the two sides, and the weight of each beside the whole articles' 1.
SHORT_VIEWS: dict[str, tuple[views.View, views.View, float]] = {
    "headlines": (views.headline, views.headline, 0.5),
    "headline and article": (views.headline, views.unchanged, 0.4),
    "leads": (views.teaser, views.teaser, 0.2),
    "lead and article": (views.unchanged, views.teaser, 0.2),
    "briefs": (views.brief, views.brief, 0.4),
}
_LENGTHS = (views.unchanged, views.brief, views.brief, views.teaser, views.headline)
_MOST_VARIED = 2000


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
    """`copies` and `updates` are the same event. `templates` have other names and figures, and are not."""
    rng = random.Random(bench.seed)
    sides = (side for pairs in pairs_by_set.values() for pair in pairs for side in (pair.a, pair.b))
    documents = list(dict.fromkeys(sides))
    variations = Variations(documents, bench.analyser.lexicon, bench.seed)
    originals = [
        rng.choice(_LENGTHS)(each) for each in rng.sample(documents, min(len(documents), _MOST_VARIED))
    ]
    kinds: dict[str, tuple[Callable[[Document], Document | None], bool, float]] = {
        "copies": (variations.copy_of, True, 0.3),
        "updates": (variations.with_a_new_figure, True, 0.3),
        "templates": (variations.with_other_facts, False, 1),
    }
    return {
        name: bench.sample(name, pairs, weight)
        for name, (vary, label, weight) in kinds.items()
        if (pairs := [Pair(each, other, label) for each in originals if (other := vary(each))])
    }
