"""Finds the articles of a batch that read the same, so that any number of them are scored as one."""

import math
from collections.abc import Iterable, Sequence

from samestory.scoring.reading import Reading, recurs
from samestory.stories.signature import digest_of


def in_fixed_order(readings: Sequence[Reading], places: Iterable[int]) -> list[int]:
    """Earliest first, in an order that only dates and texts decide. Equals stay as they were given."""
    return sorted(places, key=lambda place: (start_of(readings[place]), digest_of(readings[place].content)))


def start_of(reading: Reading) -> float:
    return reading.published.start if reading.published else math.inf


def twins_of(readings: Sequence[Reading]) -> list[list[int]]:
    """Of the articles that words can link, given earliest first. A title that recurs begins a new group."""
    groups: list[list[int]] = []
    latest: dict[object, list[int]] = {}
    for place, reading in enumerate(readings):
        if reading.is_generic:
            continue
        group = latest.get(reading.analysis.content)
        if group is None or recurs(readings[group[0]], reading):
            group = latest[reading.analysis.content] = []
            groups.append(group)
        group.append(place)
    return groups
