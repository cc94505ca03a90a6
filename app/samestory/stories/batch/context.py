"""What a part of an archive is told of the whole, so that it scores the pairs that one batch would."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from samestory.stories.batch.neighbours import Neighbours, Rarity


@dataclass(frozen=True)
class ArchiveContext:
    rarity_of: Rarity
    neighbours: Neighbours  # by terms, with their ranks in the whole archive

    def among(self, groups: Sequence[Sequence[int]], count: int) -> "ArchiveContext":
        """With each of the `count` articles replaced by the number of its group, or dropped if in none."""
        numbers = np.full(count, -1)
        numbers[[place for group in groups for place in group]] = np.repeat(
            np.arange(len(groups)), [len(group) for group in groups]
        )
        row, other = numbers[self.neighbours.row], numbers[self.neighbours.other]
        kept = (row >= 0) & (other >= 0) & (row != other)
        return ArchiveContext(self.rarity_of, Neighbours(row[kept], other[kept], self.neighbours.rank[kept]))
