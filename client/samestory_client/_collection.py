"""The routes of one collection."""

from __future__ import annotations

import math
from collections.abc import AsyncIterable, AsyncIterator, Iterable
from typing import TYPE_CHECKING

from samestory_client import replies
from samestory_client._batches import BATCH_BYTES, BATCH_SIZE, Batches, require_many
from samestory_client._encoding import segment
from samestory_client._modes import Awaiting, Blocking, Call, Stream
from samestory_client._options import (
    ArticleFilter,
    Id,
    Paging,
    Record,
    Search,
    Settings,
    Signature,
    StoryFilter,
)
from samestory_client._session import Session

if TYPE_CHECKING:
    from typing_extensions import Unpack

_WAIT_SECONDS = 25  # under the 30 after which many proxies cut a quiet connection


class _Routes:
    def __init__(self, session: Session, name: str) -> None:
        self.name = name
        self._session = session
        self._path = f"/collections/{segment(name)}"

    @Call
    async def configure(self, **settings: Unpack[Settings]) -> replies.CollectionInfo:
        """Creates the collection, or changes the settings that are given."""
        return replies.CollectionInfo(await self._session.request("PUT", self._path, settings))

    @Call
    async def info(self) -> replies.CollectionInfo:
        return replies.CollectionInfo(await self._session.request("GET", self._path))

    @Call
    async def drop(self) -> None:
        """Deletes the collection with all its articles."""
        await self._session.request("DELETE", self._path)

    @Stream
    def add(
        self,
        records: Iterable[Record] | AsyncIterable[Record],
        *,
        keep_stories: bool = False,
        make_ids: bool = False,
        batch_size: int = BATCH_SIZE,
        batch_bytes: int = BATCH_BYTES,
    ) -> AsyncIterator[replies.Placement]:
        """One result for each record, in order. Batches are sent as the results are read."""
        require_many(records)
        options = {name: True for name, on in (("keep_stories", keep_stories), ("make_ids", make_ids)) if on}
        batches = Batches(
            self._session, f"{self._path}/articles", "articles", options, batch_size, batch_bytes
        )
        return (replies.Placement({"warnings": [], **result}) async for result in batches.send(records))

    @Call
    async def search(self, article: Record, **options: Unpack[Search]) -> replies.SearchResult:
        """The stored articles that report the same event. Stores nothing."""
        body = {"article": article, **options}
        return replies.SearchResult(await self._session.request("POST", f"{self._path}/search", body))

    @Stream
    def articles(self, **filters: Unpack[ArticleFilter]) -> AsyncIterator[replies.Article]:
        return self._session.pages(replies.Article, f"{self._path}/articles", filters)

    @Call
    async def article(self, article: Id) -> replies.Article:
        return replies.Article(await self._session.request("GET", self._at("articles", article)))

    @Call
    async def delete_article(self, article: Id, *, suppress: bool = False) -> None:
        """With `suppress`, a resend of that id is not stored."""
        await self._session.request("DELETE", self._at("articles", article), suppress=suppress or None)

    @Call
    async def unsuppress(self, article: Id) -> None:
        """Lets a resend of that id be stored again."""
        await self._session.request("DELETE", self._at("suppressions", article))

    @Stream
    def stories(self, **filters: Unpack[StoryFilter]) -> AsyncIterator[replies.Story]:
        return self._session.pages(replies.Story, f"{self._path}/stories", filters)

    @Call
    async def story(self, story: str) -> replies.Story:
        """The id of a merged story gives the survivor."""
        return replies.Story(await self._session.request("GET", self._at("stories", story)))

    @Call
    async def move(
        self, articles: Id | Iterable[Id], story: str | None, **signature: Unpack[Signature]
    ) -> replies.Moved:
        """Puts the articles in `story`, or with None in one new story."""
        ids = [articles] if isinstance(articles, str | int) else list(articles)
        body = {"articles": ids, "story": story, **signature}
        return replies.Moved(
            await self._session.request("POST", f"{self._path}/moves", body, repeatable=False)
        )

    @Call
    async def merge(self, story: str, into: str, **signature: Unpack[Signature]) -> replies.Merged:
        path, body = f"{self._at('stories', story)}/merge", {"into": into, **signature}
        return replies.Merged(await self._session.request("POST", path, body, repeatable=False))

    @Stream
    def corrections(self, **paging: Unpack[Paging]) -> AsyncIterator[replies.Correction]:
        """The moves and merges, newest first."""
        return self._session.pages(replies.Correction, f"{self._path}/corrections", paging)

    @Call
    async def undo(self, correction: str) -> None:
        await self._session.request("DELETE", self._at("corrections", correction))

    @Stream
    async def suggestions(self, **paging: Unpack[Paging]) -> AsyncIterator[replies.Suggestion]:
        """Merges and splits, likeliest first."""
        path, behind = f"{self._path}/suggestions", math.inf
        # Each request reviews changed stories for only so long. Go on while the server is catching up.
        while 0 < (unreviewed := (await self._session.request("GET", path, limit=1))["unreviewed"]) < behind:
            behind = unreviewed
        async for suggestion in self._session.pages(replies.Suggestion, path, paging):
            yield suggestion

    @Call
    async def dismiss(self, suggestion: str) -> None:
        await self._session.request("DELETE", self._at("suggestions", suggestion))

    @Stream
    async def changes(
        self, cursor: str | None = None, follow: bool = False, *, full: bool = False, page_size: int = 100
    ) -> AsyncIterator[replies.Change]:
        """What has changed since `cursor`, in order. With `follow` it never ends, and waits for more."""
        path, wait = f"{self._path}/changes", _WAIT_SECONDS if follow else None
        while True:
            page = await self._session.request(
                "GET", path, cursor=cursor, limit=page_size, wait=wait, full=full
            )
            for number, item in enumerate(page["items"], 1):
                is_last = number == len(page["items"])
                yield replies.Change({"cursor": page["next_cursor"] if is_last else cursor, **item})
            cursor = page["next_cursor"]
            if not (follow or page["more"]):
                return

    def _at(self, listing: str, item: Id) -> str:
        return f"{self._path}/{listing}/{segment(item)}"


class Collection(_Routes, Blocking):
    """From `Client.collection`."""


class AsyncCollection(_Routes, Awaiting):
    """From `AsyncClient.collection`."""
