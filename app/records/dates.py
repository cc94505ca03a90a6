"""Publication dates as feeds write them."""

import re
import time
from dataclasses import dataclass
from datetime import UTC, date, datetime
from email.utils import parsedate_to_datetime

DAY = 86_400
_EARLIEST = datetime(1800, 1, 1, tzinfo=UTC).timestamp()
_FUTURE_ALLOWANCE = 366 * DAY
_UNIX_SECONDS = re.compile(r"-?\d{9,}(\.\d+)?|0+", re.ASCII)
_LONGEST_DATE = 100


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


def parse_published(value: object) -> Published | None:
    """Read ISO 8601, RFC 822 or Unix seconds. None means unreadable or absurd."""
    try:
        span = _read(value)
    except (ValueError, OverflowError, IndexError):
        return None
    is_epoch_zero = abs(span.start) <= DAY  # in any time zone
    if is_epoch_zero or not _EARLIEST <= span.start <= time.time() + _FUTURE_ALLOWANCE:
        return None
    return span


def _read(value: object) -> Published:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return Published(float(value), float(value))
    if not isinstance(value, str) or len(value) > _LONGEST_DATE:
        raise ValueError("not a date")
    value = value.strip()
    if _UNIX_SECONDS.fullmatch(value):
        return Published(float(value), float(value))
    try:
        day = date.fromisoformat(value)
    except ValueError:
        instant = _read_instant(value)
        return Published(instant, instant)
    start = datetime(day.year, day.month, day.day, tzinfo=UTC).timestamp()
    return Published(start, start + DAY)


def _read_instant(value: str) -> float:
    try:
        moment = datetime.fromisoformat(value.upper())
    except ValueError:
        moment = parsedate_to_datetime(value)
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
