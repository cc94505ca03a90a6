"""Every operation on collections. Needs no HTTP, and is safe between threads, processes and replicas."""

import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, delete, exists, select

from app.errors import ConflictError, InputError
from app.records.article import MAX_ARTICLE_CHARS
from app.scoring.engine import Engine
from app.store import membership, views
from app.store.arrivals import Arrival
from app.store.collection import (
    INDEX_FORMAT,
    Collection,
    check_name,
    find_collection,
    lock_or_create,
    save_collection,
    unknown_collection,
)
from app.store.database import Database
from app.store.ingestion import Ingestion, Placement
from app.store.matching import Match, Matcher
from app.store.retention import expire_some
from app.store.schema import articles, collections
from app.store.views import Page, Paging, View
from app.stories.judge import Judge
from app.work import checkpoint

# A long list is committed in parts, so that other writers get their turn in between.
_ARTICLES_PER_TURN = 64
_SECONDS_PER_TURN = 0.5
_SPARE_SEARCH_CANDIDATES = 22


class Store:
    def __init__(
        self,
        database: Database,
        engine: Engine,
        max_chars: int = MAX_ARTICLE_CHARS,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self.database = database
        self.engine = engine
        self.clock = clock
        self._max_chars = max_chars

    @contextmanager
    def opened(self, name: str, lock: bool = False) -> Iterator[tuple[Connection, Collection]]:
        """A transaction on a collection that exists: a snapshot, or with `lock` the right to write."""
        check_name(name)
        if not self.database.exists:
            raise unknown_collection(name)
        with self.database.writing() if lock else self.database.reading() as connection:
            collection = find_collection(connection, name, lock)
            if collection is None:
                raise unknown_collection(name)
            yield connection, collection

    def configure(self, name: str, changes: Mapping[str, Any]) -> View:
        """Creates the collection if need be. Settings that are not in `changes` stay as they are."""
        wanted = self._indexed_here(replace(self._present_or_default(name), **changes))
        with self.database.writing() as connection:
            present = lock_or_create(connection, wanted)
            changed = replace(present, **changes)
            if not connection.scalar(select(exists().where(articles.c.collection == present.key))):
                changed = self._indexed_here(changed)
            elif changed.model != present.model:
                raise ConflictError(
                    "model_mismatch",
                    f"the collection's articles were indexed by {present.model!r}; "
                    f"run `samestory reindex {name} --model {changed.model}`",
                )
            changed.judge(self.engine)
            save_collection(connection, changed)
            return views.collection_view(connection, changed.key)

    def add(self, name: str, records: Sequence[object]) -> tuple[list[Placement | InputError], Judge]:
        """Applies the records in order. All are durable on return; after a failure, any first few may be."""
        collection = self._present_or_default(name)
        judge = collection.judge(self.engine)
        results: dict[int, Placement | InputError] = {}
        waiting: deque[tuple[int, str, Arrival]] = deque()
        for position, record in enumerate(records):
            checkpoint()
            try:
                arrival = Arrival.from_record(record, judge.scorer, self._max_chars)
                if arrival.id is None:
                    raise InputError("missing_id", "an article needs an `id`, `guid`, `url` or `link`")
                waiting.append((position, arrival.id, arrival))
            except InputError as error:
                results[position] = error.with_traceback(None)
            if len(waiting) == _ARTICLES_PER_TURN:
                results |= self._take_turn(collection, waiting)
        while waiting:
            results |= self._take_turn(collection, waiting)
        return [results[position] for position in range(len(records))], judge

    def search(self, name: str, record: object, limit: int) -> tuple[list[Match], Arrival, Judge]:
        with self.opened(name) as (connection, collection):
            judge = collection.judge(self.engine)
            arrival = Arrival.from_record(record, judge.scorer, self._max_chars)
            matcher = Matcher(connection, collection, judge, arrival, self.clock())
            return matcher.links(limit + _SPARE_SEARCH_CANDIDATES)[:limit], arrival, judge

    def collections(self, paging: Paging) -> Page:
        if not self.database.exists:
            return Page()
        with self.database.reading() as connection:
            return views.collection_page(connection, paging)

    def collection(self, name: str) -> View:
        with self.opened(name) as (connection, collection):
            return views.collection_view(connection, collection.key)

    def articles(self, name: str, paging: Paging, story_id: str | None = None) -> Page:
        with self.opened(name) as (connection, collection):
            story = (
                None if story_id is None else membership.require_story(connection, collection.key, story_id)
            )
            return views.article_page(connection, collection.key, story, paging)

    def article(self, name: str, article_id: str) -> View:
        with self.opened(name) as (connection, collection):
            article = membership.require_article(connection, collection.key, article_id)
            return views.article_view(connection, article.key)

    def stories(self, name: str, paging: Paging) -> Page:
        with self.opened(name) as (connection, collection):
            return views.story_page(connection, collection.key, paging)

    def story(self, name: str, story_id: str) -> View:
        with self.opened(name) as (connection, collection):
            return views.story_view(
                connection, membership.require_story(connection, collection.key, story_id)
            )

    def move(self, name: str, article_id: str, story_id: str | None) -> View:
        with self.opened(name, lock=True) as (connection, collection):
            collection.judge(self.engine)
            article = membership.require_article(connection, collection.key, article_id)
            story = (
                None if story_id is None else membership.require_story(connection, collection.key, story_id)
            )
            membership.move_article(connection, article, story, self.clock())
            return views.article_view(connection, article.key)

    def merge(self, name: str, story_id: str, survivor_id: str) -> View:
        with self.opened(name, lock=True) as (connection, collection):
            collection.judge(self.engine)
            story = membership.require_story(connection, collection.key, story_id)
            survivor = membership.require_story(connection, collection.key, survivor_id)
            membership.merge_stories(connection, story, survivor, self.clock())
            return views.story_view(connection, survivor)

    def delete_article(self, name: str, article_id: str) -> None:
        """Works whatever the model, like all deletion: a takedown cannot wait for a re-indexing."""
        with self.opened(name, lock=True) as (connection, collection):
            article = membership.require_article(connection, collection.key, article_id)
            membership.delete_articles(connection, [article.key], self.clock())

    def delete(self, name: str) -> None:
        with self.opened(name, lock=True) as (connection, collection):
            connection.execute(delete(collections).where(collections.c.key == collection.key))

    def _present_or_default(self, name: str) -> Collection:
        check_name(name)
        if self.database.exists:
            with self.database.reading() as connection:
                if found := find_collection(connection, name):
                    return found
        return self._indexed_here(Collection(name=name))

    def _indexed_here(self, collection: Collection) -> Collection:
        """For a collection without articles. Raises for a model or a method that this process lacks."""
        scorer = self.engine.scorer(collection.model)
        scorer.threshold("granular", collection.method)
        version = scorer.bundle.version
        return replace(collection, model_version=version, index_format=INDEX_FORMAT, reindexed_to=None)

    def _take_turn(
        self, expected: Collection, waiting: deque[tuple[int, str, Arrival]]
    ) -> dict[int, Placement]:
        """Commits at least one of the waiting articles."""
        placed: dict[int, Placement] = {}
        with self.database.writing() as connection:
            collection = lock_or_create(connection, expected)
            judge = collection.judge(self.engine)
            if collection.model != expected.model:
                raise ConflictError("model_mismatch", "the collection changed its model just now; send again")
            expire_some(connection, collection, self.clock())
            deadline = time.monotonic() + _SECONDS_PER_TURN
            while waiting and (not placed or time.monotonic() < deadline):
                checkpoint()
                position, article_id, arrival = waiting.popleft()
                ingestion = Ingestion(connection, collection, judge, self.clock())
                placed[position] = ingestion.place(article_id, arrival)
        if waiting:
            self.database.let_others_write()
        return placed
