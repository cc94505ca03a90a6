"""Splits by time. They are made before the pairs, so that no labelled pair is lost for crossing one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from samestory.errors import InputError
from samestory.progress import say
from samestory_training.data.dataset import Document, Split

SHARES: dict[Split, float] = {"train": 0.6, "valid": 0.2, "test": 0.2}


def split_by_time(documents: Sequence[Document]) -> list[Document]:
    """The oldest articles train and the newest test. Of equal texts, only the oldest is kept."""
    dated = [(document.published.start, document) for document in documents if document.published]
    if not dated:
        raise InputError("no_dates", "no article has a date, so they cannot be split by time")
    if undated := len(documents) - len(dated):
        say(f"{undated:,} articles have no date and are left out")
    distinct: dict[str, tuple[float, Document]] = {}
    for moment, document in sorted(dated, key=lambda each: each[0]):
        distinct.setdefault(document.text or document.title, (moment, document))
    if copies := len(dated) - len(distinct):
        say(f"{copies:,} articles repeat the text of an earlier one and are left out")
    splits = _split_of_moments(Counter(moment for moment, _ in distinct.values()))
    return [replace(document, split=splits[moment]) for moment, document in distinct.values()]


def _split_of_moments(counts: Counter[float]) -> dict[float, Split]:
    """Articles of one moment stay together, so that the periods do not overlap."""
    splits: dict[float, Split] = {}
    earlier, total = 0, counts.total()
    for moment, count in sorted(counts.items()):
        middle = (earlier + count / 2) / total
        splits[moment] = (
            "train" if middle < SHARES["train"] else "valid" if middle < 1 - SHARES["test"] else "test"
        )
        earlier += count
    if set(splits.values()) != set(SHARES):
        raise InputError(
            "too_few_dates",
            f"the {total:,} articles have {len(counts):,} different dates, too few or too uneven for a "
            "train, a valid and a test period; collect for longer",
        )
    return splits
