"""What the story classifier learns from: the pairs of a feed that are most alike, whatever their labels."""

from collections.abc import Iterator, Sequence

import numpy as np

from samestory.scoring.levels.story import is_short, story_features
from samestory.scoring.reading import Reading
from samestory.scoring.scorer import Scorer
from samestory.stories.batch.neighbours import term_matrix
from samestory_training.evaluation.feeds import Feed, numbered
from samestory_training.fitting.levels.trees import Directions, Examples, pair_weights

STORY_FEATURES: dict[str, Directions] = {
    "same-event model": {"same_event": 1},
    "embedding": {"embedding_cosine": 1},
    "words": dict.fromkeys(
        ("tfidf_cosine", "alias_cosine", "head_alias_shared", "head_alias_most_found", "rare_pair_cosine"), 1
    ),
    "words other than names": dict.fromkeys(("common_cosine", "common_most_found", "common_shared"), 1),
    "names": {"name_cosine": 0, "rare_name_shared": 0, "lead_name_alias_shared": 1},
    "conflicts": dict.fromkeys(
        ("head_alias_conflict", "lead_name_alias_conflict", "template_names", "template_numbers"), -1
    ),
    "time and source": {"days_apart": -1, "same_source": 0},
    "length and share of names": dict.fromkeys(
        ("shorter_length", "longer_length", "least_name_share", "most_name_share"), 0
    ),
}
_ARTICLES_AT_ONCE = 2500
_NEAR_PAIRS, _DRAWN_PAIRS = 40, 10  # for each article
_PAIRS_AT_ONCE = 4096


def story_examples(scorer: Scorer, feed: Feed, readings: Sequence[Reading], seed: int) -> Iterator[Examples]:
    rng, stories = np.random.default_rng(seed), numbered(feed.stories)
    usable = np.flatnonzero((stories >= 0) & np.array([is_short(each) for each in readings]))
    for start in range(0, len(usable) - 1, _ARTICLES_AT_ONCE):
        places = usable[start : start + _ARTICLES_AT_ONCE]
        some = [readings[place] for place in places]
        vectors, terms = scorer.embeddings([each.analysis for each in some]), term_matrix(some)
        left, right = np.triu_indices(len(places), 1)
        likeness = (vectors @ vectors.T + (terms @ terms.T).toarray())[left, right]
        near = np.argsort(-likeness, kind="stable")[: _NEAR_PAIRS * len(places)]
        left, right = places[left[near]], places[right[near]]
        weights = pair_weights(stories, left, right)
        chances = np.minimum(weights / weights.sum() * _DRAWN_PAIRS * len(places), 1)
        drawn = np.flatnonzero(rng.random(len(near)) < chances)
        for first in range(0, len(drawn), _PAIRS_AT_ONCE):
            rows = drawn[first : first + _PAIRS_AT_ONCE]
            pairs = [(readings[a], readings[b]) for a, b in zip(left[rows], right[rows], strict=True)]
            scores = scorer.score([(a.analysis, b.analysis) for a, b in pairs])
            labels = stories[left[rows]] == stories[right[rows]]
            features = story_features(scorer.bundle.task("granular"), pairs, scores)
            yield Examples(features, labels, weights[rows] / chances[rows])
