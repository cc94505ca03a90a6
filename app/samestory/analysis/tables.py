"""Weights by key, and the dot products of two such tables."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Keys = NDArray[np.uint64]
Places = NDArray[np.intp]
_KEY_BYTES = 8
_MOST_STACKED_KEYS = 64
_FEWEST_STACKED = 32


class Table:
    """Held as bytes, since an array's own header is about as large as a headline's table."""

    __slots__ = ("_keys", "_totals", "_weights")

    def __init__(self, keys: Keys, weights: Floats, totals: Floats) -> None:
        self._keys, self._weights, self._totals = keys.tobytes(), weights.tobytes(), totals.tobytes()

    @classmethod
    def of(cls, keys: Keys, weights: Floats) -> "Table":
        return cls.many(keys, weights.astype(np.float32), np.array([len(keys)]))[0]

    @classmethod
    def many(cls, keys: Keys, weights: Floats, sizes: Places) -> list["Table"]:
        """From the rows of one table after another."""
        totals = np.zeros((len(sizes), 2, weights.shape[1]), np.float32)
        spans = list(pairwise(accumulate(sizes.tolist(), initial=0)))
        alike: Iterable[tuple[Places | int, Floats]] = enumerate(weights[a:b] for a, b in spans)
        if len(sizes) >= _FEWEST_STACKED:
            alike = ((tables, weights.take(rows, axis=0)) for tables, rows in _runs_by_size(sizes))
        ones = np.ones(sizes.max(), np.float32)
        for tables, own in alike:
            each = ones[: own.shape[-2]]
            totals[tables, 0], totals[tables, 1] = each @ own, each @ (own * own)
        return [cls(keys[a:b], weights[a:b], total) for (a, b), total in zip(spans, totals, strict=True)]

    @property
    def keys(self) -> Keys:
        """Sorted, distinct."""
        return np.frombuffer(self._keys, np.uint64)

    @property
    def weights(self) -> Floats:
        """A row for each key."""
        return np.ndarray((len(self._keys) // _KEY_BYTES, self._columns), np.float32, self._weights)

    @property
    def totals(self) -> Floats:
        """Each column's sum, then each column's sum of squares."""
        return np.ndarray((2, self._columns), np.float32, self._totals)

    @property
    def nbytes(self) -> int:
        return len(self._keys) + len(self._weights) + len(self._totals)

    @property
    def _columns(self) -> int:
        return len(self._totals) // 8

    def overlap(self, other: "Table") -> Floats:
        """The dot product of each of this table's columns with each of the other's."""
        if not other._keys:
            return np.zeros((self._columns,) * 2, dtype=np.float32)
        our_keys, their_keys = self.keys, other.keys
        places = their_keys.searchsorted(our_keys)
        (shared,) = (their_keys.take(places, mode="clip") == our_keys).nonzero()
        ours, theirs = self.weights.take(shared, axis=0), other.weights.take(places.take(shared), axis=0)
        return np.asarray(ours.T.dot(theirs))


def stacked(tables: Sequence[Table]) -> tuple[Keys, Floats, Places]:
    """The keys and weights of one table after another, and each table's size."""
    keys = np.frombuffer(b"".join([table._keys for table in tables]), np.uint64)
    weights = np.frombuffer(b"".join([table._weights for table in tables]), np.float32)
    return keys, weights.reshape(len(keys), tables[0]._columns), _sizes(tables)


def totals_of(tables: Sequence[Table]) -> Floats:
    totals = np.frombuffer(b"".join([table._totals for table in tables]), np.float32)
    return totals.reshape(len(tables), 2, -1)


def overlaps(tables: Sequence[Table], left: Places, right: Places) -> Floats:
    """`overlap` for each pair of places. Long tables gain nothing from being copied into one array."""
    dots = np.empty((len(left), tables[0]._columns, tables[0]._columns), np.float32)
    is_alone = np.ones(len(left), bool)
    if len(left) >= _FEWEST_STACKED:
        is_long = _sizes(tables) > _MOST_STACKED_KEYS
        is_alone = is_long[left] | is_long[right]
        if not is_alone.all():
            short, place = (
                [tables[each] for each in np.flatnonzero(~is_long).tolist()],
                (~is_long).cumsum() - 1,
            )
            _fill_overlaps(dots, np.flatnonzero(~is_alone), short, place[left], place[right])
    for pair in is_alone.nonzero()[0].tolist():
        dots[pair] = tables[left[pair]].overlap(tables[right[pair]])
    return dots


def _fill_overlaps(dots: Floats, pairs: Places, tables: Sequence[Table], left: Places, right: Places) -> None:
    keys, weights, sizes = stacked(tables)
    left, right = left[pairs], right[pairs]
    # A key's rank and its table make one sorted code, so one search serves every pair.
    ranks = np.unique(keys, return_inverse=True)[1]
    codes = np.arange(len(tables)).repeat(sizes) * len(keys) + ranks
    counts = sizes[left]
    pair = np.arange(len(pairs)).repeat(counts)
    ours = np.arange(len(pair)) + (sizes.cumsum()[left] - counts.cumsum())[pair]
    sought = right[pair] * len(keys) + ranks[ours]
    theirs = codes.searchsorted(sought)
    (shared,) = (codes.take(theirs, mode="clip") == sought).nonzero()
    ours, theirs = ours[shared], theirs[shared]
    for alike, rows in _runs_by_size(np.bincount(pair[shared], minlength=len(pairs))):
        dots[pairs[alike]] = weights.take(ours[rows], axis=0).mT @ weights.take(theirs[rows], axis=0)


def _runs_by_size(sizes: Places) -> Iterator[tuple[Places, Places]]:
    """For each size, which of the runs have it, and their rows.

    Equal shapes let BLAS take each product as it would alone. Summing in another order would change the
    last digit, and a tree may split on that.
    """
    starts = sizes.cumsum() - sizes
    for size in set(sizes.tolist()):
        (alike,) = (sizes == size).nonzero()
        yield alike, starts[alike, None] + np.arange(size)


def _sizes(tables: Sequence[Table]) -> Places:
    return np.array([len(table._keys) // _KEY_BYTES for table in tables])
