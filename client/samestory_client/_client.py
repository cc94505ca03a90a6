"""The routes that belong to no collection."""

from __future__ import annotations

from collections.abc import AsyncIterable, AsyncIterator, Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import httpx

from samestory_client._batches import BATCH_BYTES, BATCH_SIZE, Batches
from samestory_client._collection import AsyncCollection, Collection
from samestory_client._modes import Awaiting, Blocking, Call, Stream
from samestory_client._options import Frame, Paging, PairScoring, Record, Scoring
from samestory_client._rows import rows_of
from samestory_client._session import Session
from samestory_client.replies import CollectionInfo, FileContents, Grouping, PairResult, Reply, Verdict

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

_TIMEOUT = httpx.Timeout(310, connect=5)  # just past the server's deadline


class _Routes:
    _http_kind: type[httpx.Client | httpx.AsyncClient]

    def __init__(
        self, url: str = "http://localhost:8000", api_key: str | None = None, *, retries: int = 8, **http: Any
    ) -> None:
        """Other options, such as `timeout`, `verify` and `headers`, go to httpx."""
        self._http: Any = self._http_kind(base_url=url, **{"timeout": _TIMEOUT, **http})
        if api_key:
            self._http.headers.update({b"Authorization": f"Bearer {api_key.strip()}".encode()})
        self._session = Session(self._http, retries)

    @Call
    async def same_event(self, a: Record, b: Record, **options: Unpack[PairScoring]) -> Verdict:
        """Do two articles report one event?"""
        return Verdict(
            await self._session.request("POST", "/similarity/granular", {"a": a, "b": b, **options})
        )

    @Call
    async def same_topic(self, a: Record, b: Record, **options: Unpack[PairScoring]) -> Verdict:
        """Do two articles share a topic?"""
        return Verdict(
            await self._session.request("POST", "/similarity/abstract", {"a": a, "b": b, **options})
        )

    @Stream
    def score_pairs(
        self,
        pairs: Iterable[tuple[Record, Record]] | AsyncIterable[tuple[Record, Record]] | Frame,
        *,
        same: Literal["event", "topic"] = "event",
        batch_size: int = BATCH_SIZE,
        batch_bytes: int = BATCH_BYTES,
        **options: Unpack[PairScoring],
    ) -> AsyncIterator[PairResult]:
        """One result for each pair, in order. Batches are sent as the results are read."""

        def sides(pair: Any) -> object:
            if isinstance(pair, Mapping) and pair.keys() >= {"a", "b"}:  # a frame's row
                pair = pair["a"], pair["b"]
            return dict(zip("ab", rows_of(pair), strict=True))

        task = {"event": "granular", "topic": "abstract"}[same]
        batches = Batches(
            self._session, f"/similarity/{task}/batch", "pairs", options, batch_size, batch_bytes
        )
        return (PairResult(result) async for result in batches.send(rows_of(pairs), sides))

    @Call
    async def dedup(self, articles: Iterable[Record] | Frame, **options: Unpack[Scoring]) -> Grouping:
        """Groups articles into stories in one request, and stores nothing."""
        return Grouping(
            await self._session.request("POST", "/dedup", {"articles": list(rows_of(articles)), **options})
        )

    @Call
    async def read_file(
        self, file: str | PathLike[str] | bytes, /, name: str | None = None, **columns: str | bool
    ) -> FileContents:
        """The articles in a feed, table or workbook. `title="Headline"` and the like name a column."""
        if not isinstance(file, bytes):
            name = name or Path(file).name
            file = Path(file).read_bytes()
        parameters: dict[str, Any] = {"name": name, **columns}
        return FileContents(await self._session.request("POST", "/files", file, **parameters))

    @Stream
    def collections(self, **paging: Unpack[Paging]) -> AsyncIterator[CollectionInfo]:
        return self._session.pages(CollectionInfo, "/collections", paging)

    @Call
    async def ready(self) -> Reply:
        """Waits, as long as the retries last, until pairs can be scored."""
        return Reply(await self._session.request("GET", "/ready"))

    @Call
    async def info(self) -> Reply:
        """The server's version, models and limits."""
        return Reply(await self._session.request("GET", "/info"))


class Client(_Routes, Blocking):
    """Safe to share between threads."""

    _http_kind = httpx.Client

    def collection(self, name: str) -> Collection:
        """Sends nothing. A collection is made by its first write."""
        return Collection(self._session, name)

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncClient(_Routes, Awaiting):
    """The same methods as Client, for `await` and `async for` under asyncio."""

    _http_kind = httpx.AsyncClient

    def collection(self, name: str) -> AsyncCollection:
        return AsyncCollection(self._session, name)

    async def aclose(self) -> None:
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()
