"""The one door to a collection: everything that a route or a command may ask of it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from sqlalchemy import Connection, delete, select

from samestory.collection import reindexing, results
from samestory.collection.db import finding
from samestory.collection.db.erasing import forget_words
from samestory.collection.db.paging import Page, Paging
from samestory.collection.db.schema import articles, collections, developments, stories, watches
from samestory.collection.db.state import State
from samestory.collection.editing import corrections, membership, suggestions
from samestory.collection.editing.captioning import captioned
from samestory.collection.editing.corrections import Destination, Editor
from samestory.collection.editing.takedowns import Takedowns, take_down
from samestory.collection.editing.watching import WatchFilter, save_watch
from samestory.collection.ingest.deliveries import steps_for
from samestory.collection.ingest.draft import Draft
from samestory.collection.ingest.searching import search
from samestory.collection.ingest.writing import Writer
from samestory.collection.reading import alerts, entries, views
from samestory.collection.reading.cards import Cards, in_range
from samestory.collection.reading.filters import Filter
from samestory.collection.reading.ranking import Listing
from samestory.collection.store import Store
from samestory.collection.transfer.importing import Import
from samestory.collection.transfer.subscriptions import Subscriptions
from samestory.records.article import Article
from samestory.scoring.reading import deciding

_LONGEST_TURN_SECONDS = 300


@dataclass(frozen=True)
class Collection:
    """It need not exist yet. Each call is one snapshot or one transaction, except for a long list."""

    store: Store
    name: str

    def info(self) -> results.CollectionInfo:
        with self.store.opened(self.name) as (_, state):
            return views.collection_view(state, self.store.engine)

    def configure(self, **changes: Any) -> results.CollectionInfo:
        """Creates it if need be. Settings that are not given stay as they are."""
        return views.collection_view(self.store.configure(self.name, changes), self.store.engine)

    def delete(self) -> None:
        with self.store.opened(self.name, lock=True) as (connection, state):
            own = select(articles.c.key).where(articles.c.collection == state.key)
            forget_words(connection, own, self.store.clock())
            connection.execute(delete(collections).where(collections.c.key == state.key))

    def reindex(
        self,
        model: str | None = None,
        force: bool = False,
        report: Callable[[int, int], None] = lambda *_: None,
    ) -> bool:
        """Carries on where an earlier run stopped. Returns False if the index was up to date."""
        return reindexing.reindex(self.store, self.name, model, force, report)

    def add(self, records: Sequence[object], dry_run: bool = False, **options: bool) -> results.Added:
        """In order, with the options of `steps_for`. After a failure, any first few may be stored."""
        state = self.store.present_or_default(self.name)
        judge, writer = state.judge(self.store.engine), Writer(self.store, state)
        steps = steps_for(judge.scorer, records, self.store.max_chars, **options)
        if dry_run:
            with self.store.opened(self.name) as (connection, state):
                outcomes = Draft(connection, state, judge, steps, self.store.clock(), is_dry=True).foresee()
        else:
            outcomes = list(writer.write(steps))
        return results.Added(outcomes, deciding(judge.scorer, writer.foreign).identity(judge.method))

    def importing(
        self, keep_stories: bool = False, replaces: bool = False, fingerprint: str | None = None
    ) -> Import:
        return Import(self.store, self.name, keep_stories, replaces, fingerprint)

    def subscriptions(self) -> Subscriptions:
        return Subscriptions(self.store, self.name)

    def search(self, record: object, limit: int, **window: float | None) -> results.Found:
        """`window_hours`, if given, replaces the collection's."""
        with self.store.opened(self.name) as (connection, state):
            judge = state.judge(self.store.engine)
            state = replace(state, window_hours=window.get("window_hours", state.window_hours))
            article = Article.from_record(record, self.store.max_chars)
            return search(connection, state, judge, article, limit, self.store.clock())

    def articles(self, wanted: Filter, paging: Paging) -> Page[results.StoredArticle]:
        with self._listing(wanted) as (connection, state):
            return views.article_page(connection, state.key, wanted, paging)

    def article(self, article_id: str) -> results.StoredArticle:
        with self.store.opened(self.name) as (connection, state):
            return _article(connection, state, article_id)

    def delete_article(self, article_id: str, suppress: bool = False) -> bool:
        """Returns whether it was stored, which only a takedown does not require."""
        with captioned(self.store, self.name) as ledger:
            if suppress and finding.could_be_stored(article_id):
                return take_down(ledger, article_id)
            article = finding.require_article(ledger.connection, ledger.collection.key, article_id)
            membership.delete_articles(ledger, [article.key])
            return True

    def suppressions(self, limit: int, cursor: str = "") -> Page[results.Suppression]:
        with self.store.opened(self.name) as (connection, state):
            return Takedowns(connection, state.key).page(limit, cursor)

    def lift_suppression(self, article_id: str) -> None:
        with self.store.opened(self.name, lock=True) as (connection, state):
            Takedowns(connection, state.key).lift(article_id)

    def stories(self, listing: Listing) -> Page[results.StoredStory]:
        with self._listing(listing.wanted) as (connection, state):
            rows = listing.stories(connection, state, self.store.clock())
            cards = self._cards(connection, state, listing.wanted).of_stories(rows.items)
        return Page(
            list(map(in_range, cards, rows.items)) if listing.wanted.has_range else cards, rows.next_cursor
        )

    def story(self, story_id: str) -> results.StoredStory:
        with self.store.opened(self.name) as (connection, state):
            key = finding.require_story(connection, state.key, story_id)
            rows = connection.execute(select(stories).where(stories.c.key == key)).all()
            return self._cards(connection, state, Filter()).of_stories(rows)[0]

    def developments(self, listing: Listing) -> Page[results.Development]:
        with self._listing(listing.wanted) as (connection, state):
            rows = listing.developments(connection, state, self.store.clock())
            cards = self._cards(connection, state, listing.wanted.timeless())
            return Page(cards.of_developments(rows.items), rows.next_cursor)

    def development(self, development_id: str) -> results.Development:
        with self.store.opened(self.name) as (connection, state):
            key = finding.require_development(connection, state.key, development_id).key
            rows = connection.execute(select(developments).where(developments.c.key == key)).all()
            return self._cards(connection, state, Filter()).of_developments(rows)[0]

    def entries(self, listing: Listing) -> list[results.Entry]:
        """One for each development. Without a sort, the newest to arrive."""
        if not listing.sort:
            wanted = listing.wanted if listing.wanted.has_range else replace(listing.wanted, time="arrived")
            listing = replace(listing, sort="newest", wanted=wanted)
        with self._listing(listing.wanted) as (connection, state):
            rows = listing.developments(connection, state, self.store.clock()).items
            return entries.of_developments(
                self._cards(connection, state, listing.wanted.timeless()), state, rows
            )

    def move(self, article_ids: list[str], to: Destination, editor: Editor) -> results.Moved:
        with captioned(self.store, self.name) as ledger:
            correction = corrections.move(ledger, self.store.engine, article_ids, to, editor)
            ledger.close()
            first = _article(ledger.connection, ledger.collection, article_ids[0])
        return results.Moved(**vars(first), articles=article_ids, correction=correction)

    def merge(self, story_id: str, into: str, editor: Editor) -> results.Merged:
        with captioned(self.store, self.name) as ledger:
            correction = corrections.merge(ledger, story_id, into, editor)
        return results.Merged(**vars(self.story(into)), correction=correction)

    def undo(self, correction_id: str, by: str | None = None) -> None:
        with captioned(self.store, self.name) as ledger:
            corrections.undo(ledger, correction_id, by)

    def corrections(self, limit: int, cursor: str = "") -> Page[results.Correction]:
        with self.store.opened(self.name) as (connection, state):
            return corrections.correction_page(connection, state, limit, cursor)

    def suggestions(self, limit: int, cursor: str = "") -> results.Suggestions:
        return suggestions.suggestion_page(self.store, self.name, limit, cursor)

    def dismiss(self, suggestion_id: str) -> None:
        suggestions.dismiss(self.store, self.name, suggestion_id)

    def changes(self, cursor: str = "", limit: int = 100, full: bool = False) -> results.Changes:
        with self.store.opened(self.name) as (connection, state):
            return views.change_page(connection, state, cursor, limit, full, self.store.clock())

    def last_change(self) -> tuple[int, int]:
        with self.store.opened(self.name) as (_, state):
            return state.key, state.last_change

    def save_watch(self, name: str, wanted: WatchFilter) -> results.Watch:
        """Creates the collection if need be, so that a watch can be there before the first article."""
        with self.store.changing(self.name, self.store.present_or_default(self.name)) as ledger:
            save_watch(ledger, name, wanted, ledger.now)
            return alerts.watch_view(alerts.require_watch(ledger.connection, ledger.collection.key, name))

    def watch(self, name: str) -> results.Watch:
        with self.store.opened(self.name) as (connection, state):
            return alerts.watch_view(alerts.require_watch(connection, state.key, name))

    def watches(self, paging: Paging) -> Page[results.Watch]:
        with self.store.opened(self.name) as (connection, state):
            rows = paging.rows(
                connection, select(watches).where(watches.c.collection == state.key), watches.c.key
            )
            return paging.page(rows, lambda shown: list(map(alerts.watch_view, shown)))

    def delete_watch(self, name: str) -> None:
        with self.store.opened(self.name, lock=True) as (connection, state):
            key = alerts.require_watch(connection, state.key, name).key
            connection.execute(delete(watches).where(watches.c.key == key))

    def alerts(self, name: str, cursor: str = "", limit: int = 100, last: int = 0) -> results.Alerts:
        with self.store.opened(self.name) as (connection, state):
            return alerts.alert_page(
                self._cards(connection, state, Filter()), state, name, cursor, limit, last
            )

    def alert_entries(self, name: str, limit: int) -> list[results.Entry]:
        with self.store.opened(self.name) as (connection, state):
            return entries.of_alerts(self._cards(connection, state, Filter()), state, name, limit)

    def last_alerts(self) -> dict[str, tuple[int, int]]:
        """For each watch, a value that changes with every alert."""
        with self.store.opened(self.name) as (connection, state):
            rows = connection.execute(alerts.WATCHES.where(watches.c.collection == state.key))
            return {row.name: (row.key, row.last_alert) for row in rows}

    def _cards(self, connection: Connection, state: State, wanted: Filter) -> Cards:
        return Cards(
            connection, partial(self.store.engine.lexicon, state.model), wanted.members(connection, state.key)
        )

    @contextmanager
    def _listing(self, wanted: Filter) -> Iterator[tuple[Connection, State]]:
        """An article's arrival is a little before its commit, and a digest up to now must not miss it."""
        if wanted.time == "arrived" and (wanted.until or 0) > self.store.clock() - _LONGEST_TURN_SECONDS:
            with self.store.opened(self.name, lock=True):
                pass
        with self.store.opened(self.name) as opened:
            yield opened


def _article(connection: Connection, state: State, article_id: str) -> results.StoredArticle:
    return views.article_views(connection, [finding.require_article(connection, state.key, article_id).key])[
        0
    ]
