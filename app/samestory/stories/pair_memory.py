"""Remembers the verdicts on recent pairs, since a story's members are compared again and again."""

from collections.abc import Callable, Iterable, Sequence
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samestory.scoring.judge import VERDICT, Judge
from samestory.scoring.reading import Reading, ReadingPair
from samestory.stories.batch.neighbours import Indices

_SLOTS = 1 << 19
_ENTRY = np.dtype([("pair", "i8"), ("verdict", VERDICT)])
_lock = Lock()


def verdicts_for(judge: Judge, pairs: Iterable[ReadingPair]) -> NDArray[Any]:
    places: dict[Reading, int] = {}
    ends = np.array([places.setdefault(each, len(places)) for pair in pairs for each in pair], np.int64)
    readings = list(places)

    def weigh(left: Indices, right: Indices) -> NDArray[Any]:
        return judge.weigh(
            [(readings[a], readings[b]) for a, b in zip(left.tolist(), right.tolist(), strict=True)]
        )

    return recall(judge, readings, ends[::2], ends[1::2], weigh)


def recall(
    judge: Judge,
    readings: Sequence[Reading],
    left: Indices,
    right: Indices,
    weigh: Callable[[Indices, Indices], NDArray[Any]],
) -> NDArray[Any]:
    """`weigh` is asked for the rest. A pair has one slot, which a later pair may take from it."""
    table: NDArray[Any] | None = judge.scorer.cache.get(_ENTRY)
    if table is None:
        table = np.zeros(_SLOTS, _ENTRY)
        judge.scorer.cache.put(_ENTRY, table, table.nbytes)
    basis = hash(judge)
    hashes = np.array(
        [
            hash((basis, x.content, x.templates, x.published, x.address, x.anchor, x.source, x.is_unread))
            for x in readings
        ],
        np.int64,
    )
    pairs = hashes[left] + hashes[right]
    with _lock:
        entries = table[pairs % _SLOTS]
    unknown = np.flatnonzero(entries["pair"] != pairs)
    if len(unknown):
        entries["verdict"][unknown] = weigh(left[unknown], right[unknown])
        entries["pair"] = pairs
        with _lock:
            table[pairs[unknown] % _SLOTS] = entries[unknown]
    return np.asarray(entries["verdict"])
