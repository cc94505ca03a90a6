"""The routes of one collection."""

from __future__ import annotations

import math
from collections.abc import AsyncIterable, AsyncIterator, Iterable
from typing import TYPE_CHECKING

from samestory_client import replies
from samestory_client._batches import BATCH_BYTES, BATCH_SIZE, Batches
from samestory_client._encoding import segment
from samestory_client._modes import Awaiting, Blocking, Call, Stream
from samestory_client._options import (
    ArticleFilter,
    DevelopmentFilter,
    Frame,
    Id,
    Moving,
    Paging,
    Record,
    Search,
    Settings,
    Signature,
    StoryFilter,
    WatchFilter,
)
from samestory_client._rows import rows_of
from samestory_client._session import Session

if TYPE_CHECKING:
    from typing_extensions import Unpack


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
        records: Iterable[Record] | AsyncIterable[Record] | Frame,
        *,
        keep_stories: bool = False,
        keep_links: bool = False,
        make_ids: bool = False,
        replace: bool = False,
        from_file: bool = False,
        dry_run: bool = False,
        batch_size: int = BATCH_SIZE,
        batch_bytes: int = BATCH_BYTES,
    ) -> AsyncIterator[replies.Placement]:
        """One result for each record, in order. Batches are sent as the results are read."""
        records = rows_of(records)
        asked = {
            "keep_stories": keep_stories,
            "keep_links": keep_links,
            "make_ids": make_ids,
            "replace": replace,
            "from_file": from_file,
            "dry_run": dry_run,
        }
        options = {name: True for name, on in asked.items() if on}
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
        """With `suppress`, its id, its address and its text are refused from now on."""
        await self._session.request("DELETE", self._at("articles", article), suppress=suppress or None)

    @Stream
    def suppressions(self, **paging: Unpack[Paging]) -> AsyncIterator[replies.Suppression]:
        """The takedowns, without any text."""
        return self._session.pages(replies.Suppression, f"{self._path}/suppressions", paging)

    @Call
    async def unsuppress(self, article: Id) -> None:
        """Lets that article be stored again."""
        await self._session.request("DELETE", self._at("suppressions", article))

    @Stream
    def stories(self, **filters: Unpack[StoryFilter]) -> AsyncIterator[replies.Story]:
        return self._session.pages(replies.Story, f"{self._path}/stories", filters)

    @Call
    async def story(self, story: str) -> replies.Story:
        """The id of a merged story gives the survivor."""
        return replies.Story(await self._session.request("GET", self._at("stories", story)))

    @Stream
    def developments(self, **filters: Unpack[DevelopmentFilter]) -> AsyncIterator[replies.Development]:
        """Each piece of news once."""
        return self._session.pages(replies.Development, f"{self._path}/developments", filters)

    @Call
    async def development(self, development: str) -> replies.Development:
        return replies.Development(await self._session.request("GET", self._at("developments", development)))

    @Call
    async def move(
        self, articles: Id | Iterable[Id], story: str | None, **options: Unpack[Moving]
    ) -> replies.Moved:
        """Puts the articles in `story`, or with None in one new story."""
        ids = [articles] if isinstance(articles, str | int) else list(rows_of(articles))
        body = {"articles": ids, "story": story, **options}
        return replies.Moved(
            await self._session.request("POST", f"{self._path}/moves", body, repeatable=False)
        )

    @Call
    async def merge(self, story: str, into: str, **signature: Unpack[Signature]) -> replies.Merged:
        path, body = f"{self._at('stories', story)}/merge", {"into": into, **signature}
        return replies.Merged(await self._session.request("POST", path, body, repeatable=False))

    @Stream
    def corrections(self, **paging: Unpack[Paging]) -> AsyncIterator[replies.Correction]:
        """The moves, splits and merges, newest first, with those that were undone."""
        return self._session.pages(replies.Correction, f"{self._path}/corrections", paging)

    @Call
    async def undo(self, correction: str, *, by: str | None = None) -> None:
        await self._session.request("DELETE", self._at("corrections", correction), by=by)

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
    def changes(
        self, cursor: str | None = None, follow: bool = False, *, full: bool = False, page_size: int = 100
    ) -> AsyncIterator[replies.Change]:
        """What has changed since `cursor`, in order. With `follow` it never ends, and waits for more."""
        path = f"{self._path}/changes"
        return self._session.feed(replies.Change, path, cursor, follow, limit=page_size, full=full)

    @Call
    async def watch(self, name: str, **filters: Unpack[WatchFilter]) -> replies.Watch:
        """It alerts on what arrives from now on. Saving the same again changes nothing."""
        return replies.Watch(await self._session.request("PUT", self._at("watches", name), filters))

    @Stream
    def watches(self, **paging: Unpack[Paging]) -> AsyncIterator[replies.Watch]:
        return self._session.pages(replies.Watch, f"{self._path}/watches", paging)

    @Call
    async def unwatch(self, name: str) -> None:
        """Deletes the watch with its alerts."""
        await self._session.request("DELETE", self._at("watches", name))

    @Stream
    def alerts(
        self, name: str, cursor: str | None = None, follow: bool = False, *, page_size: int = 100
    ) -> AsyncIterator[replies.Alert]:
        """The watch's alerts after `cursor`, in order. With `follow` it never ends, and waits for more."""
        path = f"{self._at('watches', name)}/alerts"
        return self._session.feed(replies.Alert, path, cursor, follow, limit=page_size)

    def _at(self, listing: str, item: Id) -> str:
        return f"{self._path}/{listing}/{segment(item)}"


class Collection(_Routes, Blocking):
    """From `Client.collection`."""


class AsyncCollection(_Routes, Awaiting):
    """From `AsyncClient.collection`."""
