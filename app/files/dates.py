"""Dates as people and spreadsheets write them, respelled as the ISO 8601 that the API reads."""

import re
from datetime import datetime, timedelta

from dateutil import parser, tz

from app.errors import InputError
from app.records.dates import parse_published

_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_NUMBER = re.compile(r"\d{1,19}([.,]\d+)?")
_YEAR_LAST = re.compile(r"(?<![\d:./-])(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
_ZONE_BEFORE_OFFSET = re.compile(r"(?:GMT|UTC) ?(?=[+-]\d)|\s*\([A-Za-z ]+\)$")
_LONGEST_DATE = 100
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_SPREADSHEET_DAYS = range(20_000, 80_000)  # 1954 to 2119
_LATEST_UNIX_SECONDS = 1e11
_ZONE_HOURS = {
    "UTC": 0, "UT": 0, "GMT": 0, "Z": 0, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9,
    "AEST": 10, "AEDT": 11, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6,
    "PST": -8, "PDT": -7,
}  # fmt: skip
# What a date leaves out shows as a difference between its readings over these two.
_DEFAULTS = (datetime(2000, 1, 1, 0), datetime(2004, 3, 2, 1))


def proves_day_first(value: object) -> bool | None:
    """True for 25/03/2024, False for 03/25/2024, None for a date that does not tell."""
    if not isinstance(value, str) or not (match := _YEAR_LAST.search(value[:_LONGEST_DATE])):
        return None
    first, second = int(match[1]), int(match[3])
    return first > 12 if min(first, second) <= 12 < max(first, second) <= 31 else None


def standard_date(value: object, day_first: bool | None = None) -> object:
    """An unreadable date comes back as it is. Raises InputError if the order of day and month is unknown."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return value
    text = " ".join(str(value).split())
    if len(text) > _LONGEST_DATE or (_ISO.match(text) and parse_published(text)):
        return value
    try:
        return _from_number(text) if _NUMBER.fullmatch(text) else _from_words(_year_first(text, day_first))
    except (ValueError, OverflowError):
        return value


def _from_number(text: str) -> str | float:
    number = float(text.replace(",", "."))
    if int(number) in _SPREADSHEET_DAYS:
        moment = _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
        return (moment.date() if number.is_integer() else moment).isoformat()
    if len(text) in (8, 14) and text.isdigit():
        return _from_words(text)
    if number < 1e8:
        raise ValueError("a year or a count, not a date")
    while number > _LATEST_UNIX_SECONDS:  # milliseconds, microseconds or nanoseconds
        number /= 1000
    return number


def _year_first(text: str, day_first: bool | None) -> str:
    match = _YEAR_LAST.search(text)
    if not match:
        return text
    first, second, year = int(match[1]), int(match[3]), int(match[4])
    if day_first is None:
        day_first = proves_day_first(text)
    # Wherever dates are written with dots, the day comes first.
    if day_first is None and match[2] != "." and first != second and 0 < first <= 12 and 0 < second <= 12:
        raise InputError(
            "ambiguous_date",
            f"the date {match[0]} may have its day or its month first; pass --day-first or --month-first",
        )
    day, month = (second, first) if day_first is False else (first, second)
    whole = datetime(parser.parserinfo().convertyear(year), month, day).date().isoformat()
    return text.replace(match[0], whole, 1)


def _from_words(text: str) -> str:
    # dateutil reads GMT+2 the POSIX way, as two hours west; people mean east.
    text = _ZONE_BEFORE_OFFSET.sub("", text)
    one, other = (parser.parse(text, default=default, tzinfos=_zone) for default in _DEFAULTS)
    if one.date() != other.date():
        raise ValueError("the year, month or day is missing")
    return (one if one.hour == other.hour else one.date()).isoformat()


def _zone(name: str | None, offset: int | None) -> tz.tzoffset | None:
    if offset is not None:
        return tz.tzoffset(None, offset)
    if name and name not in _ZONE_HOURS:
        raise ValueError("unknown time zone")
    return tz.tzoffset(None, _ZONE_HOURS[name] * 3600) if name else None
