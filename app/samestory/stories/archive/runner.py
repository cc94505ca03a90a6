"""What the stages need of a cluster: functions of their arguments alone, so that any may run again."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from samestory.stories.batch.neighbours import Indices

Item = TypeVar("Item")
Ref = Any  # a value that the cluster holds; a task that is given one gets the value
Parcel = tuple[Indices, NDArray[Any]]  # where each row is to go, and the rows
FAN = 96  # the most pieces that one task makes or joins


class Runner(Protocol):
    def put(self, value: object) -> Ref: ...

    def run(self, task: Callable[..., object], *args: object, results: int = 1, gpus: float = 0) -> list[Ref]:
        """A task with several results returns a sequence of them."""

    def get(self, ref: Ref) -> Any:
        """Raises the task's SamestoryError, or UnavailableError if the cluster gave up."""

    def wait(self, refs: Sequence[Ref], description: str) -> None:
        """Shows progress, fetches nothing, and raises as `get` does."""


def shuffle(runner: Runner, parcels: Sequence[Ref], count: int) -> list[list[Ref]]:
    """For each of `count` destinations, the parcels that hold its rows, in the order of `parcels`.

    It goes in stages, since a piece from every parcel to every destination would be too many to track.
    """

    def route(bundles: list[Sequence[Ref]], first: int, end: int) -> list[list[Ref]]:
        if end - first == 1:
            return [[parcel for bundle in bundles for parcel in bundle]]
        fan = min(FAN, end - first)
        bounds = [first + (end - first) * step // fan for step in range(fan + 1)]
        pieces = [runner.run(_split, bounds, *bundle, results=fan) for bundle in bundles]
        return [
            routed
            for step, column in enumerate(zip(*pieces, strict=True))
            for routed in route(list(batches(column, fan)), bounds[step], bounds[step + 1])
        ]

    return route(list(batches(parcels, 1)), 0, count)


def batches(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def rows_of(parcels: Sequence[Parcel]) -> NDArray[Any]:
    return np.concatenate([rows for _, rows in parcels])


def objects(items: Sequence[object]) -> NDArray[np.object_]:
    return np.fromiter(items, object, len(items))


def _split(bounds: list[int], *parcels: Parcel) -> list[Parcel]:
    destinations, rows = np.concatenate([each for each, _ in parcels]), rows_of(parcels)
    order = np.argsort(destinations, kind="stable")
    pieces = np.split(order, destinations[order].searchsorted(bounds[1:-1]))
    return [(destinations[piece], rows[piece]) for piece in pieces]
