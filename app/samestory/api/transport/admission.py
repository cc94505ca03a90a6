"""Decides at once whether there is room for a request, so that overload means a 429 and not a queue."""

from dataclasses import dataclass
from threading import Lock

from samestory import metrics
from samestory.errors import UnavailableError
from samestory.settings import Settings

SMALL_BYTES = 256 * 1024
SMALL_ARTICLES = 16


@dataclass(frozen=True)
class Load:
    requests: int = 0
    bytes: int = 0
    articles: int = 0


class Lane:
    def __init__(self, name: str, limit: Load) -> None:
        self._name = name
        self._limit = limit
        self._loads: dict[object, Load] = {}
        self._lock = Lock()
        self._gauges = {unit: metrics.IN_FLIGHT.labels(name, unit) for unit in vars(limit)}
        self._totals = dict.fromkeys(vars(limit), 0)

    def hold(self, holder: object, load: Load) -> None:
        """Set what `holder` takes up. A request alone in its lane always fits."""
        with self._lock:
            totals = self._totals_with(holder, load)
            if len(self._loads) > (holder in self._loads):
                for unit, limit in vars(self._limit).items():
                    if totals[unit] > limit and getattr(load, unit):
                        raise UnavailableError(
                            "overloaded", f"too many {unit} in flight; the {self._name} lane holds {limit:,}"
                        )
            self._loads[holder] = load
            self._record(totals)

    def release(self, holder: object) -> None:
        with self._lock:
            self._record(self._totals_with(holder, Load()))
            self._loads.pop(holder, None)

    def _totals_with(self, holder: object, load: Load) -> dict[str, int]:
        before = self._loads.get(holder, Load())
        return {
            unit: total + getattr(load, unit) - getattr(before, unit) for unit, total in self._totals.items()
        }

    def _record(self, totals: dict[str, int]) -> None:
        self._totals = totals
        for unit, total in totals.items():
            self._gauges[unit].set(total)


class Admission:
    """Two lanes, so that large requests can never use up the room of small ones."""

    def __init__(self, settings: Settings) -> None:
        small = settings.max_small_requests
        self.small = Lane("small", Load(small, small * SMALL_BYTES, small * SMALL_ARTICLES))
        self.bulk = Lane(
            "bulk", Load(settings.max_bulk_requests, settings.max_bulk_bytes, settings.max_bulk_articles)
        )


class Ticket:
    """One request's place. It moves to the bulk lane when it turns out to be large."""

    def __init__(self, admission: Admission, size: int) -> None:
        self._admission = admission
        self.lane = admission.small
        self.grow(size)

    @property
    def is_small(self) -> bool:
        return self.lane is self._admission.small

    def grow(self, size: int, articles: int = 0) -> None:
        """Raises UnavailableError when there is no room."""
        is_large = size > SMALL_BYTES or articles > SMALL_ARTICLES
        lane = self._admission.bulk if is_large else self.lane
        lane.hold(self, Load(1, size, articles))
        if lane is not self.lane:
            self.release()
        self.lane, self.size = lane, size

    def release(self) -> None:
        self.lane.release(self)
