"""The driver's whole knowledge of an archive: a number for each article, and which must stay together."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samestory.records.dates import DAY
from samestory.stories.batch.neighbours import Indices
from samestory.stories.linkage import tied_together

# `is_searched`: of identical texts, only the first looks for neighbours.
ENTRY = np.dtype([("number", "i4"), ("is_searched", "?"), ("has_shared_page", "?")])
_RECURRENCE = 7 * DAY  # after which a title may tell another event
_MOST_TITLES_OF_A_PAGE = 8


@dataclass(frozen=True)
class Numbering:
    entries: NDArray[Any]  # for each row. Numbers follow one batch's order, and are -1 for unusable rows
    ties: Indices  # for each number, a label that it shares with those that no cut may part it from

    @classmethod
    def of(cls, facts: NDArray[Any], by_ids: bool) -> "Numbering":
        places = np.flatnonzero(facts["is_usable"])
        places = places[np.lexsort((facts["text"][places], facts["start"][places]))]
        entries = np.zeros(len(facts), ENTRY)
        entries["number"] = -1
        facts, numbers = facts[places], np.arange(len(places))
        same_text = _firsts(facts["text"])
        twin = _twins(facts["start"], same_text)
        is_shared = _has_shared_page(facts)
        bonds = [
            np.where(facts["is_generic"], numbers, np.where(facts["is_full"], same_text, twin)),
            np.where(is_shared, numbers, _firsts(facts["address"])),
            # Two parts would give two stories with such earliest articles one name.
            _firsts(facts["id_and_text"]) if by_ids else numbers,
        ]
        entries["number"][places] = numbers
        entries["is_searched"][places] = (twin == numbers) & ~facts["is_generic"]
        entries["has_shared_page"][places] = is_shared
        return cls(entries, _components(bonds))


def _firsts(keys: NDArray[Any]) -> Indices:
    """For each key, where it first stands. 0 is no key."""
    _, firsts, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return np.where(keys == 0, np.arange(len(keys)), firsts[inverse])


def _twins(starts: NDArray[np.float64], same_text: Indices) -> Indices:
    """The first with the same text in the same week, counted from that text's first date."""
    dated = np.where(np.isfinite(starts), starts, 0)
    weeks = np.where(np.isfinite(starts), (dated - dated[same_text]) // _RECURRENCE, 0).astype(np.int64)
    return _firsts((weeks << 32) + same_text + 1)


def _has_shared_page(facts: NDArray[Any]) -> NDArray[np.bool_]:
    """A feed's own address on all its items would tie the archive into one part."""
    address = _firsts(facts["address"])
    titled = np.unique(facts["address"] ^ facts["title"], return_index=True)[1]
    titles = np.bincount(address[titled], minlength=len(facts))
    return np.asarray((titles[address] > _MOST_TITLES_OF_A_PAGE) & ~facts["is_link"])


def _components(bonds: list[Indices]) -> Indices:
    count = len(bonds[0])
    tied = [np.flatnonzero(bond != np.arange(count)) for bond in bonds]
    others = np.concatenate([bond[each] for bond, each in zip(bonds, tied, strict=True)])
    return tied_together(count, np.concatenate(tied), others)
