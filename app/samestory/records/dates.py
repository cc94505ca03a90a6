"""Publication dates as feeds, spreadsheets and people write them. A date is read right, or not at all."""

import re
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from dateutil import parser

from samestory.records.foreign_dates import with_english_words
from samestory.records.numeric_dates import with_iso_day
from samestory.records.zones import with_plain_offset, zone_of

DAY = 86_400
_EARLIEST = datetime(1800, 1, 1, tzinfo=UTC).timestamp()
_FUTURE_ALLOWANCE = 7 * DAY  # embargoes and wrong clocks
_LONGEST_DATE = 100
_NUMBER = re.compile(r"-?\d+([.,]\d+)?", re.ASCII)
_COMPACT = re.compile(r"(1[89]|20)\d{6}(\d{4}|\d{6})?")  # 20250307, with or without 1030 or 103000
_ZONED_DAY = re.compile(r"\d{4}-\d\d-\d\d(?=(Z|[+-]\d\d:\d\d)$)")
_ISO = re.compile(r"\d{4}-?(\d\d-?\d\d|W\d\d-?\d)([T ]\d\d(?![.,])|$)", re.ASCII)
_DOTTED_TIME = re.compile(r"(?<=[ T])(\d\d?)[.h](\d\d)(?![\d.])")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_SPREADSHEET_DAYS = range(20_000, 80_000)  # 1954 to 2119
_UNIX_SECONDS = (1e8, 1e11)
# What a date leaves out shows as a difference between its readings over these two.
_DEFAULTS = (datetime(2000, 1, 1, 0), datetime(2004, 3, 2, 1))


@dataclass(frozen=True, slots=True)
class Published:
    """A span in Unix seconds: one instant, or the whole day of a bare date."""

    start: float
    end: float

    def gap(self, other: "Published") -> float:
        """Seconds between the two spans, 0 where they touch."""
        return max(0.0, self.start - other.end, other.start - self.end)

    def isoformat(self) -> str:
        moment = datetime.fromtimestamp(self.start, UTC)
        return moment.date().isoformat() if self.end > self.start else moment.isoformat()


def parse_published(
    value: object, day_first: bool | None = None, translates: bool = True
) -> Published | None:
    """None means unreadable, absurd, or a date such as 01/02/2025 when `day_first` does not settle it."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return None
    try:
        span = _span(_read(str(value), day_first, translates))
    except (ValueError, ArithmeticError):
        return None
    is_epoch_zero = abs(span.start) <= DAY  # in any time zone
    if is_epoch_zero or not _EARLIEST <= span.start <= time.time() + _FUTURE_ALLOWANCE:
        return None
    return span


def _span(moment: date | float) -> Published:
    if isinstance(moment, datetime):
        moment = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    if isinstance(moment, date):
        start = datetime(moment.year, moment.month, moment.day, tzinfo=UTC).timestamp()
        return Published(start, start + DAY)
    return Published(moment, moment)


def _read(text: str, day_first: bool | None, translates: bool) -> date | float:
    if len(text) > _LONGEST_DATE:
        raise ValueError("not a date")
    text = " ".join(text.split())
    if _NUMBER.fullmatch(text):
        return _from_number(text.removesuffix(".0"))
    if day := _ZONED_DAY.match(text):
        return date.fromisoformat(day[0])
    if _ISO.match(iso := text.upper()):
        with suppress(ValueError):
            return datetime.fromisoformat(iso) if len(iso) > len("2025-03-07") else date.fromisoformat(iso)
    text = _DOTTED_TIME.sub(r"\1:\2", with_iso_day(with_plain_offset(text), day_first))
    return _from_words(with_english_words(text) if translates else text)


def _from_number(text: str) -> date | float:
    if _COMPACT.fullmatch(text):
        return datetime.fromisoformat(f"{text[:8]}T{text[8:]}") if text[8:] else date.fromisoformat(text)
    number = float(text.replace(",", "."))
    if int(number) in _SPREADSHEET_DAYS:
        moment = _SPREADSHEET_EPOCH + timedelta(seconds=round(number * DAY))
        return moment.date() if number.is_integer() else moment
    for per_second in (1, 1e3, 1e6, 1e9):
        if _UNIX_SECONDS[0] <= abs(number) / per_second < _UNIX_SECONDS[1]:
            return number / per_second
    raise ValueError("a year or a count, not a date")


def _from_words(text: str) -> date:
    one, other = (parser.parse(text, default=default, tzinfos=zone_of) for default in _DEFAULTS)
    if one.date() != other.date():
        raise ValueError("the year, month or day is missing")
    return one if one.hour == other.hour else one.date()
