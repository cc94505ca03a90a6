"""Dates in numbers alone, whose order of day, month and year depends on who wrote them."""

import re
from datetime import date

from dateutil import parser

_YEAR_FIRST = re.compile(r"(?<![\d:+-])(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)(?!\d)[日일.]?")
_YEAR_LAST = re.compile(r"(?<![\d:./-])(\d\d?)([/. -]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
_LONGEST_DATE = 100
_SUSPECT_YEARS = 5


def has_year_last(value: object) -> bool:
    return isinstance(value, str) and _YEAR_LAST.search(value[:_LONGEST_DATE]) is not None


def proves_day_first(text: str) -> bool | None:
    """True for 25/03/2024, False for 03/25/2024, None for a date that does not tell."""
    if not (match := _YEAR_LAST.search(text[:_LONGEST_DATE])) or _may_start_with_its_year(match):
        return None
    first, second = int(match[1]), int(match[3])
    return first > 12 if min(first, second) <= 12 < max(first, second) <= 31 else None


def needs_order(text: str) -> bool:
    """Whether it is one day with the day first, and another with the month first."""
    if not (match := _YEAR_LAST.search(text[:_LONGEST_DATE])):
        return False
    first, second = int(match[1]), int(match[3])
    # Wherever dates are written with dots, the day comes first.
    return match[2] != "." and first != second and 0 < first <= 12 and 0 < second <= 12


def with_iso_day(text: str, day_first: bool | None) -> str:
    """Respells a numeric day as 2025-03-07. Raises ValueError if it is no day, or one of several."""
    if match := _YEAR_FIRST.search(text):
        day = date(*map(int, match.groups()))
    elif match := _YEAR_LAST.search(text):
        if day_first is None and (needs_order(text) or _may_start_with_its_year(match)):
            raise ValueError("the order is unknown")
        first, second = int(match[1]), int(match[3])
        if day_first is False or (day_first is None and second > 12):
            first, second = second, first
        day = date(_year(match[4]), second, first)
    elif re.search(r"[^\W\d]{3}|[\u0900-\u097f]{2}", text.replace("UTC", "").replace("GMT", "")):
        return text  # its month is a word
    else:
        raise ValueError("no day")
    return f"{text[: match.start()]} {day.isoformat()} {text[match.end() :].removeprefix('T')}"


def _year(digits: str) -> int:
    return parser.parserinfo().convertyear(int(digits), century_specified=len(digits) > 2)


def _may_start_with_its_year(match: re.Match[str]) -> bool:
    """25-03-07 may be of 2025 or of 2007. With slashes or dots the year is last, unless that is long ago."""
    if len(match[1]) != 2 or len(match[4]) != 2:
        return False
    try:
        day = date(_year(match[1]), int(match[3]), int(match[4]))
    except ValueError:
        return False
    if day > date.today() or match[1] == match[4]:
        return False
    return match[2] == "-" or day.year - _year(match[4]) >= _SUSPECT_YEARS
