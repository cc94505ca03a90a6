"""Learns a batch's templates from the batch."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from samestory.boilerplate.templates import learn_templates
from samestory.scoring.reading import Reading

_HOLDERS_ASKED = 4  # for each passage, of its own source and of any
_MOST_WITNESSES = 32


def without_templates(readings: Sequence[Reading]) -> list[Reading]:
    """Each article is held against a few others that have its passages, chosen by their order."""
    holders: dict[tuple[int, str | None], dict[frozenset[str], Reading]] = defaultdict(dict)
    titled = [each for each in readings if each.content.title and each.content.text]
    for reading in titled:
        for key in reading.outline.passages:
            for source in {None, reading.source}:
                holders[key, source].setdefault(reading.outline.terms, reading)
    samples = {place: _spread(list(found.values())) for place, found in holders.items() if len(found) > 1}
    cleared = {}
    for reading in titled:
        others = dict.fromkeys(
            other
            for source in dict.fromkeys((reading.source, None))
            for key in reading.outline.passages
            for other in samples.get((key, source), ())
        )
        cleared[reading] = as_witnessed(reading, list(others)[:_MOST_WITNESSES])
    return [cleared.get(reading, reading) for reading in readings]


def as_witnessed(reading: Reading, others: Iterable[Reading]) -> Reading:
    """Without the templates that the other articles show it to have."""
    witnesses = (
        (other.outline, reading.source == other.source if reading.source and other.source else None)
        for other in others
        if other.content.title and other.content.text
    )
    return reading.without(learn_templates(reading.outline, witnesses))


def _spread(readings: list[Reading]) -> list[Reading]:
    return readings[:: -(-len(readings) // _HOLDERS_ASKED)]
