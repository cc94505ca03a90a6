"""Month and day names of other languages, respelled in English."""

import re
from collections import defaultdict
from functools import cache
from itertools import chain, product
from typing import NamedTuple

from dateutil import parser

from samestory.records.names import without_accents

_LOCALES = (
    "ar", "bg", "ca", "cs", "da", "de", "el", "es", "et", "fi", "fr", "hi", "hr", "hu", "id", "it", "lt",
    "lv", "nb", "nl", "pl", "pt", "ro", "ru", "sk", "sl", "sr", "sr_Latn", "sv", "tr", "uk",
)  # fmt: skip
# Between a date's parts, as in "3 de marzo de 2026 a las 10:30".
_FILLERS = (
    "a", "alle", "as", "d", "de", "del", "den", "el", "er", "gada", "godz", "h", "kl", "klo", "las", "le",
    "m", "o", "om", "ore", "pukul", "r", "roku", "saat", "u", "uhr", "um", "uur", "v", "º", "в", "г", "года",
    "о", "р", "року", "ч",
)  # fmt: skip
_WORD = re.compile(r"([^\s\d,.:/()+|'–-]{1,20})\.?(?!:)")
_NUMERIC_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_DOTTED_DAY = re.compile(r"(?<![\d:])\d\d?\.(?!\d)")
_HALF_DAY = re.compile(r"(?:(上午|午前|오전)|下午|午後|오후) ?(\d\d?:\d\d(?::\d\d)?)")
# East Asian weekdays, and punctuation that dateutil does not know.
_ASIDE = re.compile(r"[،’]|\([月火水木金土日월화수목금토일]\)|(?:星期|周|週)[一二三四五六日天]|.曜日|.요일")
_ENGLISH = parser.parserinfo()
_ENGLISH_WORDS = frozenset(
    map(str.lower, chain(_ENGLISH.JUMP, *_ENGLISH.WEEKDAYS, *_ENGLISH.AMPM, *_ENGLISH.HMS))
)


class _Names(NamedTuple):
    months: dict[str, set[tuple[str, int]]]  # the locales that have the word, each with its month
    weekdays: dict[str, set[str]]  # the locales
    dotted: set[str]  # the locales that write "3. März"


def with_english_words(text: str) -> str:
    """A word that is not known stays. Raises ValueError for a month that languages disagree on."""
    text = _ASIDE.sub(" ", text)
    text = _HALF_DAY.sub(lambda match: f"{match[2]} {'AM' if match[1] else 'PM'}", text)
    if is_english(text) or not re.search(r"\d\D+\d", text):  # the names take 40 MB
        return text
    words = _WORD.finditer(text)
    names, keys = _names(), {word.start(): _key(word[1]) for word in words if not _is_zone(word)}
    month_at = None
    if not _NUMERIC_DAY.search(text):
        month_at = max(
            (at for at, key in keys.items() if key in names.months or _ENGLISH.month(key)), default=None
        )

    def respelled(word: re.Match[str]) -> str:
        key = keys.get(word.start(), "")
        if word.start() == month_at:
            return f" {_ENGLISH.MONTHS[_month(key, next(iter(keys.values())), text) - 1][0]} "
        return " " if key in names.weekdays or key in _FILLERS else word[0]

    return _WORD.sub(respelled, text)


def is_english(text: str) -> bool:
    words = [word[1] for word in _WORD.finditer(text) if not _is_zone(word)]
    months = [word for word in words if _ENGLISH.month(word)]
    months += _NUMERIC_DAY.findall(text)  # the first of two is a Tuesday, "Mar"
    return len(months) < 2 and all(word in months or word.lower() in _ENGLISH_WORDS for word in words)


def _is_zone(word: re.Match[str]) -> bool:
    """Or AM or PM: capitals after the time."""
    return (
        word[1].isupper()
        and word[1].isascii()
        and re.search(r"\d:\d\d\D*$", word.string[: word.start()]) is not None
    )


def _month(word: str, first_word: str, text: str) -> int:
    """Listopad is November in Polish and October in Croatian. The weekday, or a dot after the day, tells."""
    if english := _ENGLISH.month(word):
        return english
    names = _names()
    readings = names.months[word]
    dotted = names.dotted if _DOTTED_DAY.search(text) else set(_LOCALES) - names.dotted
    for likely in (names.weekdays.get(first_word, set()), dotted):
        readings = {each for each in readings if each[0] in likely} or readings
    (month,) = {month for _, month in readings}
    return month


def _key(word: str) -> str:
    return without_accents(word).casefold().replace("ı", "i")


@cache
def _names() -> _Names:
    from babel import Locale

    names = _Names(defaultdict(set), defaultdict(set), set())
    starts = defaultdict(set)
    for code in _LOCALES:
        locale = Locale.parse(code)
        if "d." in locale.date_formats["long"].pattern:
            names.dotted.add(code)
        for context, width in product(("format", "stand-alone"), ("wide", "abbreviated")):
            for month, name in locale.months[context][width].items():
                for word in _WORD.findall(name)[-1:]:
                    names.months[_key(word)].add((code, month))
                    starts[_key(word)[:3]].add((code, month))
            for word in _WORD.findall(" ".join(locale.days[context][width].values())):
                names.weekdays[_key(word)].add(code)
                names.weekdays[_key(word)[:3]].add(code)
    # Many programs cut every name to three letters.
    return names._replace(months={**starts, **names.months, "mrz": {("de", 3)}})
