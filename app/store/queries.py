"""The operations that only read. Each sees one snapshot of its collection."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection, select

from app.records.article import Article
from app.scoring.analysis import WarningCode
from app.scoring.bundle import DEFAULT_MODEL
from app.scoring.coverage import covers
from app.store import membership, views
from app.store.arrivals import Arrival
from app.store.cards import story_views
from app.store.collection import Collection
from app.store.filters import Filter
from app.store.matching import Matcher
from app.store.paging import Page, Paging, View
from app.store.ranking import StoryListing
from app.store.schema import AnyRow, stories
from app.store.store import Store
from app.store.templates import wording_of
from app.stories.judge import Judge
from app.text.content import content_of

_SPARE_SEARCH_CANDIDATES = 22
_LONGEST_TURN_SECONDS = 300


@dataclass(frozen=True)
class Found:
    matches: list[View]
    warnings: tuple[WarningCode, ...]
    judge: Judge


@dataclass(frozen=True)
class Queries:
    store: Store

    def collections(self, paging: Paging) -> Page:
        if not self.store.database.exists:
            return Page()
        with self.store.database.reading() as connection:
            return views.collection_page(connection, paging, self.store.engine)

    def collection(self, name: str) -> View:
        with self.store.opened(name) as (_, collection):
            return views.collection_view(collection, self.store.engine)

    def articles(self, name: str, wanted: Filter, paging: Paging) -> Page:
        self._let_arrivals_land(name, wanted)
        with self.store.opened(name) as (connection, collection):
            return views.article_page(connection, collection.key, wanted, paging)

    def article(self, name: str, article_id: str) -> View:
        with self.store.opened(name) as (connection, collection):
            article = membership.require_article(connection, collection.key, article_id)
            return views.article_views(connection, [article.key])[0]

    def stories(self, name: str, listing: StoryListing) -> Page:
        self._let_arrivals_land(name, listing.wanted)
        with self.store.opened(name) as (connection, collection):
            return listing.page(
                connection,
                collection,
                self.store.clock(),
                lambda rows: self._cards(connection, collection, rows),
            )

    def story(self, name: str, story_id: str) -> View:
        with self.store.opened(name) as (connection, collection):
            return self.card(connection, collection, story_id)

    def card(self, connection: Connection, collection: Collection, story_id: str) -> View:
        key = membership.require_story(connection, collection.key, story_id)
        rows = connection.execute(select(stories).where(stories.c.key == key)).all()
        return self._cards(connection, collection, rows)[0]

    def changes(self, name: str, cursor: str = "", limit: int = 100, full: bool = False) -> View:
        with self.store.opened(name) as (connection, collection):
            return views.change_page(connection, collection, cursor, limit, full, self.store.clock())

    def last_change(self, name: str) -> tuple[int, int]:
        with self.store.opened(name) as (_, collection):
            return collection.key, collection.last_change

    def search(self, name: str, record: object, limit: int, **window: float | None) -> Found:
        """`window_hours`, if given, replaces the collection's."""
        with self.store.opened(name) as (connection, collection):
            judge, now = collection.judge(self.store.engine), self.store.clock()
            article = Article.from_record(record, self.store.max_chars)
            arrival = Arrival(judge.scorer, article, content_of(article))
            collection = replace(collection, window_hours=window.get("window_hours", collection.window_hours))
            asked, candidates = {"": arrival}, limit + _SPARE_SEARCH_CANDIDATES
            matcher = Matcher.for_arrivals(connection, collection, judge, asked, now, candidates)
            links = matcher.links(matcher.probes)[0][:limit]
            warnings = arrival.reading.warnings
            if not links and article.published is None and collection.window_hours is not None:
                collection = replace(collection, window_hours=None)
                all_time = Matcher.for_arrivals(connection, collection, judge, asked, now)
                if all_time.links(all_time.probes)[0]:
                    warnings += ("outside_window",)
            rows = {row.key: row for row in views.article_rows(connection, [x.member.key for x in links])}
        wording = arrival.reading.wording()
        matches = [
            {name: stored[name] for name in ("id", "story", "title", "published", "source", "url")}
            | {"relation": "copy" if is_covered else "same_event", "probability": link.probability}
            for link in links
            for stored in [views.article_view(rows[link.member.key])]
            for is_covered in [covers(wording_of(rows[link.member.key]), wording)]
        ]
        return Found(sorted(matches, key=lambda match: match["relation"] != "copy"), warnings, judge)

    def _cards(self, connection: Connection, collection: Collection, rows: Sequence[AnyRow]) -> list[View]:
        engine = self.store.engine
        bundle = engine.bundle(collection.model if collection.model in engine.names else DEFAULT_MODEL)
        model = bundle.tasks.get("granular") or bundle.task("abstract")
        return story_views(connection, rows, model.lexicon)

    def _let_arrivals_land(self, name: str, wanted: Filter) -> None:
        """An article's arrival is a little before its commit, and a digest up to now must not miss it."""
        if wanted.time == "arrived" and (wanted.until or 0) > self.store.clock() - _LONGEST_TURN_SECONDS:
            with self.store.opened(name, lock=True):
                pass
