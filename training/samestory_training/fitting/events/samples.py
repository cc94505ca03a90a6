"""The pairs that the same-event classifier learns from: real ones in several views, and made-up ones."""

import random
from collections.abc import Callable, Collection, Sequence

import numpy as np

from samestory_training.data.dataset import Document, Pair
from samestory_training.evaluation import views
from samestory_training.fitting.events.variations import Variations
from samestory_training.fitting.workbench import Sample, Workbench

# How feeds shorten the two sides, and the weight of each beside the whole articles' 1.
SHORT_VIEWS: dict[str, tuple[views.View, views.View, float]] = {
    "headlines": (views.headline, views.headline, 0.8),
    "headline and article": (views.headline, views.unchanged, 0.2),
    "article and headline": (views.unchanged, views.headline, 0.2),
    "teasers": (views.teaser, views.teaser, 0.4),
    "briefs": (views.brief, views.brief, 0.3),
}
_LENGTHS = (views.unchanged, views.brief, views.brief, views.teaser, views.headline)
_Kinds = dict[str, tuple[Callable[[Document], Document | None], bool, float]]  # how, label and weight
_FAINTEST_TEMPLATE = 0.05
_MOST_VARIED = 1000
_MOST_VARIED_HEADLINES = 600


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
                short.append(bench.sample(name, shortened, weight * share, view))
    return whole, short


def untuned(samples: Sequence[Sample], tuned: Collection[Document]) -> list[Sample]:
    """Without the pairs that start from an article which the encoder was fine-tuned on."""
    ids = {(each.id, each.event) for each in tuned}
    kept = (
        each.where(np.array([(pair.a.id, pair.a.event) not in ids for pair in each.pairs]))
        for each in samples
    )
    return [each for each in kept if each.pairs]


def explicable(sample: Sample) -> Sample:
    """Without the made-up negatives in which no feature shows what was changed.

    Similarity may only raise the probability, so each of those would pull down every pair less alike than it.
    """
    features = sample.features
    is_template = np.maximum(features["template_names"], features["template_numbers"]) > _FAINTEST_TEMPLATE
    signs = features["formula"] + features["other_serial"] + features["other_direction"]
    return sample.where(sample.labels | is_template | (signs > 0))


def made_up_samples(bench: Workbench, pairs_by_set: dict[str, list[Pair]]) -> dict[str, Sample]:
    """`copies` and `updates` are the same event. `templates` have other names and figures, and are not."""
    rng = random.Random(bench.seed)
    sides = (side for pairs in pairs_by_set.values() for pair in pairs for side in (pair.a, pair.b))
    documents = list(dict.fromkeys(sides))
    variations = Variations(documents, bench.analyser.lexicon, bench.seed)
    originals = [
        rng.choice(_LENGTHS)(each) for each in rng.sample(documents, min(len(documents), _MOST_VARIED))
    ]
    kinds: _Kinds = {
        "copies": (variations.copy_of, True, 0.3),
        "updates": (variations.with_a_new_figure, True, 0.3),
        "templates": (variations.with_other_facts, False, 1),
    }
    headline_kinds: _Kinds = {
        "other names": (variations.with_one_other_name, False, 0.7),
        "formulas": (variations.with_another_subject, False, 1.5),
        "cut headlines": (variations.with_less, True, 0.3),
    }
    headlines = [*map(views.headline, rng.sample(documents, min(len(documents), _MOST_VARIED_HEADLINES)))]
    series = [Pair(*variations.two_of_a_series(each), False) for each in headlines]
    return {"series": bench.sample("series", series)} | {
        name: bench.sample(name, pairs, weight)
        for group, sources in ((kinds, originals), (headline_kinds, headlines))
        for name, (vary, label, weight) in group.items()
        if (pairs := [Pair(each, other, label) for each in sources if (other := vary(each))])
    }
