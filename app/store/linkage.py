"""The rule of a batch for a few stored articles. With all pairs scored, it needs no search and no rounds."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components

from app.scoring.classifier import Doubles
from app.store.lists import Integers
from app.store.pair_memory import verdicts_on
from app.store.stored import Member
from app.stories.addresses import at_one_address
from app.stories.judge import VERDICT, Judge, support_of

NEVER = -1e9  # a support that no average makes up for


def verdicts_within(judge: Judge, samples: Sequence[Sequence[Member]]) -> list[NDArray[Any]]:
    """A square of verdicts for each sample, from one call to the scorer."""
    uppers = [np.array(np.triu_indices(len(sample), 1)) for sample in samples]
    starts = np.cumsum([0, *map(len, samples)])
    left, right = np.hstack([upper + start for upper, start in zip(uppers, starts, strict=False)])
    verdicts = verdicts_on(judge, [member.reading for sample in samples for member in sample], left, right)
    parts = np.split(verdicts, np.cumsum([upper.shape[1] for upper in uppers])[:-1])
    squares = [np.zeros((len(sample),) * 2, VERDICT) for sample in samples]
    for square, (one, other), part in zip(squares, uppers, parts, strict=True):
        square[one, other] = square[other, one] = part
    return squares


def ties_among(sample: Sequence[Member], verdicts: NDArray[Any]) -> NDArray[np.bool_]:
    """The members of one story that count as one text: reprints, a copy and its cover, a page's versions."""
    columns = np.array([(x.key, x.copy_of or 0, x.story) for x in sample], np.int64).reshape(-1, 3)
    keys, covers, stories = columns.T
    tied = verdicts["is_reprint"] | np.equal.outer(keys, covers)
    for places in at_one_address([each.reading for each in sample]):
        tied[np.ix_(places, places)] = True
    return np.asarray(tied & np.equal.outer(stories, stories))


def groups_by(support: Doubles, tied: NDArray[np.bool_], threshold: float) -> Integers:
    """A label for each article, by average linkage."""
    from scipy.cluster import hierarchy  # slow to import, and many servers never need it

    units: Integers = connected_components(tied, directed=False)[1] if tied.any() else np.arange(len(tied))
    if not units.any():
        return units
    shares = np.equal.outer(np.arange(units.max() + 1), units) / np.bincount(units)[:, None]
    distances = (shares @ (1 - support) @ shares.T)[np.triu_indices(len(shares), 1)]
    tree = hierarchy.linkage(distances, "average")
    return np.asarray(hierarchy.fcluster(tree, 1 - support_of(threshold), "distance")[units])
