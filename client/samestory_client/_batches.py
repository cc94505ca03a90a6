"""Any number of items, sent in requests of a bounded size."""

from collections.abc import AsyncIterable, AsyncIterator, Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from samestory_client._encoding import json_bytes
from samestory_client._errors import InvalidRequestError
from samestory_client._session import Session

BATCH_SIZE = 100
BATCH_BYTES = 2 << 20
_TOO_MUCH = ("too_many_articles", "too_many_pairs", "invalid_json")  # the last for too many values


@dataclass(frozen=True)
class Batches:
    session: Session
    path: str
    field: str
    options: Mapping[str, Any]
    most_items: int
    most_bytes: int

    async def send(
        self, items: Iterable[Any] | AsyncIterable[Any], prepare: Callable[[Any], object] = lambda item: item
    ) -> AsyncIterator[dict[str, Any]]:
        """One result for each item, in order, with its `position` among all of them."""
        position = 0
        async for batch in self._cut(items, prepare):
            for result in await self._post(batch):
                yield result | {"position": position}
                position += 1

    async def _cut(
        self, items: Iterable[Any] | AsyncIterable[Any], prepare: Callable[[Any], object]
    ) -> AsyncIterator[list[bytes]]:
        batch: list[bytes] = []
        room = whole_room = self.most_bytes - len(self._body([]))
        async for item in items if isinstance(items, AsyncIterable) else _asynchronous(items):
            encoded = json_bytes(prepare(item))
            if batch and len(encoded) > room:
                yield batch
                batch, room = [], whole_room
            batch.append(encoded)
            room -= len(encoded) + len(b",")
            if len(batch) >= self.most_items:
                yield batch
                batch, room = [], whole_room
        if batch:
            yield batch

    async def _post(self, batch: list[bytes]) -> list[dict[str, Any]]:
        """Halves what is over a limit of the server or its proxy, so that one huge item fails alone."""
        try:
            return list((await self.session.request("POST", self.path, self._body(batch)))["results"])
        except InvalidRequestError as error:
            if error.status != 413 and error.code not in _TOO_MUCH:
                raise
            if len(batch) == 1:
                code = "body_too_large" if error.status == 413 else error.code
                return [{"error": {"code": code, "detail": error.detail}}]
        half = len(batch) // 2
        return await self._post(batch[:half]) + await self._post(batch[half:])

    def _body(self, batch: list[bytes]) -> bytes:
        opening = json_bytes({**self.options, self.field: []}).removesuffix(b"]}")
        return opening + b",".join(batch) + b"]}"


async def _asynchronous(items: Iterable[Any]) -> AsyncIterator[Any]:
    for item in items:
        yield item
