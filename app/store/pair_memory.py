"""Remembers the verdicts on recent pairs, since a story's members are compared again and again."""

from collections.abc import Iterable, Sequence
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from app.scoring.reading import Reading, ReadingPair
from app.store.lists import Integers
from app.stories.judge import VERDICT, Judge

_SLOTS = 1 << 19
_ENTRY = np.dtype([("pair", "i8"), ("verdict", VERDICT)])
_lock = Lock()


def verdicts_for(judge: Judge, pairs: Iterable[ReadingPair]) -> NDArray[Any]:
    places: dict[Reading, int] = {}
    ends = np.array([places.setdefault(each, len(places)) for pair in pairs for each in pair], np.int64)
    return verdicts_on(judge, list(places), ends[::2], ends[1::2])


def verdicts_on(judge: Judge, readings: Sequence[Reading], left: Integers, right: Integers) -> NDArray[Any]:
    """As `judge.weigh` gives them. A pair has one slot, which a later pair may take from it."""
    table: NDArray[Any] | None = judge.scorer.cache.get(_ENTRY)
    if table is None:
        table = np.zeros(_SLOTS, _ENTRY)
        judge.scorer.cache.put(_ENTRY, table, table.nbytes)
    basis = hash(judge)
    hashes = np.array(
        [hash((basis, x.content, x.templates, x.published, x.address, x.source)) for x in readings], np.int64
    )
    pairs = hashes[left] + hashes[right]
    with _lock:
        entries = table[pairs % _SLOTS]
    unknown = np.flatnonzero(entries["pair"] != pairs)
    if len(unknown):
        ends = zip(left[unknown].tolist(), right[unknown].tolist(), strict=True)
        entries["verdict"][unknown] = judge.weigh([(readings[one], readings[other]) for one, other in ends])
        entries["pair"] = pairs
        with _lock:
            table[pairs[unknown] % _SLOTS] = entries[unknown]
    return np.asarray(entries["verdict"])
