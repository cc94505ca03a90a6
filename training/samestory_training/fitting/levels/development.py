"""What the development classifier learns from: pairs within the stories as found, right or wrong."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from samestory.scoring.levels.development import development_squares
from samestory.scoring.reading import Reading
from samestory.scoring.scorer import Scorer
from samestory_training.evaluation.feeds import Feed, Labels, numbered
from samestory_training.fitting.levels.trees import Directions, Examples, pair_weights
from samestory_training.fitting.levels.turns import TURNS


def _both_ways(name: str, direction: int) -> Directions:
    return {f"least_{name}": direction, f"most_{name}": direction}


DEVELOPMENT_FEATURES: dict[str, Directions] = {
    "embedding": {"embedding_cosine": 1, "likeness": 1},
    "words": {"alias_cosine": 1, "common_cosine": 1, "name_cosine": 1, **_both_ways("length", 0)},
    "names and figures": {
        **_both_ways("own_names", -1),
        **_both_ways("own_figures", -1),
        "shared_figures": 1,
        "other_serial": -1,
    },
    "words for turns": {
        **{f"only_one_{kind}": -1 for kind in TURNS},
        **_both_ways("own_turns", -1),
        "sequel": -1,
        "shared_turns": 1,
    },
    "time and source": {"hours_apart": -1, "hours_between": -1, "same_source": 0},
    "the story as context": {
        **dict.fromkeys(("inner_cosine", "inner_head_cosine", "centred_cosine", "neighbourhood_cosine"), 1),
        **_both_ways("head_found", 1),
        **_both_ways("rank", 0),
        **_both_ways("centrality", 0),
        "story_size": 0,
    },
}
_MOST_MEMBERS = 128
_MOST_PAIRS = 400  # of one view of a story
_UNDATED_SHARE = 0.15
_WORDS_ONLY_SHARE = 0.25  # as a story of long articles is seen


def places_by_story(stories: Labels) -> list[list[int]]:
    places = defaultdict(list)
    for place, story in enumerate(stories):
        places[story].append(place)
    return list(places.values())


def development_examples(
    scorer: Scorer, feed: Feed, readings: Sequence[Reading], stories: Labels, seed: int
) -> Iterator[Examples]:
    """Each story whole, as a batch sees it, and only begun, as an arrival does."""
    rng, developments = np.random.default_rng(seed), numbered(feed.developments)
    for story in places_by_story(stories):
        for size in {len(story), *rng.integers(1, len(story) + 1, 3).tolist()} - {1}:
            places = np.sort(rng.permutation(story[:size])[:_MOST_MEMBERS])
            members, numbers = [readings[place] for place in places], developments[places]
            if rng.random() < _UNDATED_SHARE:
                members = [replace(each, analysis=replace(each.analysis, published=None)) for each in members]
            left, right = np.triu(np.outer(numbers >= 0, numbers >= 0), 1).nonzero()
            if len(left):
                weights = pair_weights(numbers, left, right)
                weights *= len(places) ** 0.5 / weights.sum()
                drawn = rng.permutation(len(left))[:_MOST_PAIRS]
                left, right, weights = left[drawn], right[drawn], weights[drawn] * len(left) / len(drawn)
                squares = development_squares(scorer, members, TURNS, rng.random() < _WORDS_ONLY_SHARE)
                features = {name: square[left, right] for name, square in squares.items()}
                yield Examples(features, numbers[left] == numbers[right], weights)
