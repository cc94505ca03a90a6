"""The weekdays, months and small numbers of many languages, from ICU's locale data."""

from collections.abc import Iterator
from datetime import datetime
from functools import cache

from samestory.text.pipeline import Kind
from samestory.text.world_v1 import wordlists
from samestory.text.world_v1.stems import fold

_NUMBERS = (*range(2, 21), *range(30, 100, 10))
_FEWEST_LATIN_LETTERS = 4


@cache
def calendar_words() -> dict[str, tuple[str, Kind]]:
    """By folded word, its English term. A word with two meanings among the languages is left out."""
    meanings: dict[str, set[tuple[str, Kind]]] = {}
    for word, term, kind in _forms():
        meanings.setdefault(fold(word), set()).add((term, kind))
    return {
        word: meaning.pop()
        for word, meaning in meanings.items()
        if len(meaning) == 1
        and len(word) >= (_FEWEST_LATIN_LETTERS if word.isascii() else 2)
        and word not in wordlists.AMBIGUOUS
    }


def _forms() -> Iterator[tuple[str, str, Kind]]:
    from icu4py.messageformat import MessageFormat

    for locale in wordlists.LOCALES:
        weekday, dated_month, lone_month, spelled = (
            MessageFormat(f"{{x,{style}}}", f"{locale}@calendar=gregorian").format
            for style in ("date,EEEE", "date,MMMM", "date,LLLL", "spellout")
        )
        for day, term in enumerate(wordlists.WEEKDAYS, 1):
            yield weekday({"x": datetime(2024, 1, day, 12)}), term, Kind.WEEKDAY
        for month, term in enumerate(wordlists.MONTHS, 1):
            for written in (dated_month, lone_month):
                yield written({"x": datetime(2024, month, 15)}), term, Kind.MONTH
        for number in _NUMBERS:
            yield spelled({"x": number}), str(number), Kind.NUMBER
    for term, words in wordlists.OTHER_WEEKDAYS.items():
        yield from ((word, term, Kind.WEEKDAY) for word in words)
