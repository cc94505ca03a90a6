"""Pairs as places in a list of their articles, so that what belongs to an article is fetched once."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from samestory.analysis.article import Analysis
from samestory.analysis.tables import Places

AnalysedPair = tuple[Analysis, Analysis]


@dataclass(frozen=True, eq=False)
class Block:
    analyses: Sequence[Analysis]
    left: Places
    right: Places

    @classmethod
    def of(cls, pairs: Sequence[AnalysedPair]) -> "Block":
        sides = list(chain.from_iterable(pairs))
        places = {analysis: place for place, analysis in enumerate(dict.fromkeys(sides))}
        ends = np.fromiter(map(places.__getitem__, sides), np.intp, len(sides))
        return cls(list(places), ends[::2], ends[1::2])

    def __len__(self) -> int:
        return len(self.left)

    @property
    def ends(self) -> Places:
        """Laid out a, b, a, b."""
        return np.column_stack((self.left, self.right)).ravel()

    @property
    def sides(self) -> list[Analysis]:
        return [self.analyses[place] for place in self.ends.tolist()]

    def shorter_first(self) -> "Block":
        """One fixed order, so that swapping the sides cannot even change a rounding."""
        keys = [(analysis.length, analysis.opening) for analysis in self.analyses]
        ranks = {key: rank for rank, key in enumerate(sorted(keys))}
        rank = np.array([ranks[key] for key in keys])
        kept = rank[self.left] <= rank[self.right]
        return Block(
            self.analyses, np.where(kept, self.left, self.right), np.where(kept, self.right, self.left)
        )

    def select(self, rows: Places) -> "Block":
        """Some of the pairs, with only their articles."""
        used, ends = np.unique(np.concatenate((self.left[rows], self.right[rows])), return_inverse=True)
        return Block([self.analyses[place] for place in used.tolist()], ends[: len(rows)], ends[len(rows) :])
