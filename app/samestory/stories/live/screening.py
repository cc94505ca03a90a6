"""Spares regrouping the pairs that cannot change its answer, which are most of a large story's."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from samestory.scoring.bundles.classifier import Doubles
from samestory.stories.batch.neighbours import Indices
from samestory.stories.linkage import support_totals
from samestory.stories.live.members import Member
from samestory.stories.pairs import ScoredPairs
from samestory.stories.policy import bar_of

_PANEL = 4  # of each story's members, against which all the others are scored
_LEAST_AGREEING = 0.75  # of its own story's panel; with half, the story may be two
_CLEARLY_OUT = 0.8  # of the bar


class Screening(NamedTuple):
    ends: Indices  # of the pairs that were not scored, as two rows
    support: Doubles  # their estimates
    is_core: NDArray[np.bool_]  # whether all its panel agrees with an article, and no other comes close

    def totals(self, pairs: ScoredPairs, texts: Indices, groups: Indices) -> sparse.csr_array:
        """Of the estimates between groups of texts. Two texts have one, unless they have a scored pair."""

        def codes_of(left: Indices, right: Indices) -> Indices:
            lower, higher = np.sort([texts[left], texts[right]], axis=0)
            return np.asarray(lower * len(groups) + higher)

        codes, firsts = np.unique(codes_of(*self.ends), return_index=True)
        is_unscored = ~np.isin(codes, codes_of(*pairs.ends))
        left, right = groups[np.array(np.divmod(codes[is_unscored], len(groups)))]
        return support_totals(left, right, self.support[firsts[is_unscored]], groups.max() + 1)


def screen(pairs: ScoredPairs, members: Sequence[Member], ends: Indices) -> Screening:
    """Scores each article against the panels, and then against all of a story whose panel left a doubt.

    `ends` are the pairs that matter, as two rows.
    """
    stories = np.unique([each.story for each in members], return_inverse=True)[1]
    # A case is one article against one story, so each pair is in two.
    cases = np.unique(ends * len(members) + stories[ends[::-1]], return_inverse=True)[1].reshape(ends.shape)
    has_say = _is_in_panel(members)[ends[::-1]]
    is_first, support = has_say.any(axis=0), np.zeros(ends.shape[1])
    support[is_first] = pairs.score(*ends[:, is_first])["support"]

    def by_panel(values: NDArray[np.generic]) -> Doubles:
        totals, counts = (np.bincount(cases.ravel(), x.ravel()) for x in (has_say * values, has_say))
        return np.asarray((totals / np.maximum(counts, 1))[cases])

    bar, is_within = bar_of(pairs.judge), np.equal(*stories[ends])
    means, agreeing = by_panel(support), by_panel(support >= bar)
    is_out = means < _CLEARLY_OUT * bar
    is_clear = np.where(is_within, agreeing >= _LEAST_AGREEING, is_out).all(axis=0)
    pairs.score(*ends[:, ~is_clear & ~is_first])
    is_core = np.ones(len(members), bool)
    is_core[ends[np.where(is_within, agreeing < 1, ~is_out | (support >= bar))]] = False
    is_spared = is_clear & ~is_first
    return Screening(ends[:, is_spared], means[:, is_spared].mean(axis=0), is_core)


def _is_in_panel(members: Sequence[Member]) -> NDArray[np.bool_]:
    """The lowest digests, which seldom change, so that their pairs are remembered."""
    is_in_panel, sizes = np.zeros(len(members), bool), Counter[int]()
    for place in sorted(range(len(members)), key=lambda place: members[place].digest):
        sizes[members[place].story] += 1
        is_in_panel[place] = sizes[members[place].story] <= _PANEL
    return is_in_panel
