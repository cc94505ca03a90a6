"""Transactions on collections, and the operations that write. Safe between threads and replicas."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, delete, select, update

from app.errors import ConflictError, InputError, NotFoundError
from app.records.article import MAX_ARTICLE_CHARS, Article
from app.scoring.engine import Engine
from app.store import membership
from app.store.arrivals import Arrival
from app.store.collection import (
    Collection,
    check_name,
    find_collection,
    insert_new,
    lock_or_create,
    opened,
    save_collection,
)
from app.store.database import Database
from app.store.ledger import Ledger
from app.store.schema import articles, collections, stories, suppressed
from app.store.turns import Outcome, Sent, Step, story_named_in
from app.store.words import forget_words
from app.store.writing import Writer
from app.stories.judge import Judge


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
        self.max_chars = max_chars

    def opened(self, name: str, lock: bool = False) -> AbstractContextManager[tuple[Connection, Collection]]:
        return opened(self.database, name, lock)

    @contextmanager
    def changing(self, name: str) -> Iterator[Ledger]:
        """For changes to articles and stories. It asks for no model, so it works during any re-indexing."""
        with self.opened(name, lock=True) as (connection, collection):
            ledger = Ledger(connection, collection, self.clock())
            yield ledger
            ledger.close()

    def configure(self, name: str, changes: Mapping[str, Any]) -> Collection:
        """Creates the collection if need be. Settings that are not in `changes` stay as they are."""
        wanted = self._indexed_here(replace(self.present_or_default(name), articles=0, **changes))
        with self.database.writing(name) as connection:
            present = lock_or_create(connection, wanted)
            changed = replace(present, **changes)
            if not present.articles:
                changed = self._indexed_here(changed)
            elif changed.model != present.model:
                raise ConflictError(
                    "model_mismatch",
                    f"the collection's articles were indexed by {present.model!r}; "
                    f"run `samestory reindex {name} --model {changed.model}`",
                )
            if any(
                getattr(changed, each) != getattr(present, each) for each in ("model", "method", "threshold")
            ):
                live = update(stories).where(stories.c.collection == present.key, stories.c.size > 0)
                connection.execute(live.values(reviewed=False))
                if (
                    changed.threshold != present.threshold
                    or changed.method == "paper"
                    or changed.model != present.model
                ):
                    changed = replace(changed, threshold_anchor=changes.get("threshold_anchor"))
            save_collection(connection, changed)
            return changed

    def add(
        self, name: str, records: Sequence[object], keep_stories: bool = False, make_ids: bool = False
    ) -> tuple[list[Outcome], Judge]:
        """Applies the records in order. All are durable on return; after a failure, any first few may be."""
        collection = self.present_or_default(name)
        judge = collection.judge(self.engine)

        def step_for(record: object) -> Step:
            try:
                arrival = Arrival.of(judge.scorer, Article.from_record(record, self.max_chars), record)
                return Sent(
                    arrival.own_id(make_ids), arrival, story_named_in(record) if keep_stories else None
                )
            except InputError as error:
                return error.with_traceback(None)

        return list(self.ingest(collection, map(step_for, records))), judge

    def ingest(
        self,
        collection: Collection,
        steps: Iterable[Step],
        before_commit: Callable[[Ledger, int], None] = lambda ledger, steps_taken: None,
    ) -> Iterator[Outcome]:
        """Yields each step's outcome once it is durable. Steps are drawn outside the lock."""
        return Writer(self.database, self.engine, self.clock, collection, before_commit).write(steps)

    def delete_article(self, name: str, article_id: str, suppress: bool = False) -> None:
        """An id can be suppressed though it is not stored, so a takedown can be repeated or come first."""
        with self.changing(name) as ledger:
            connection, collection = ledger.connection, ledger.collection.key
            if suppress and membership.could_be_stored(article_id):
                connection.execute(
                    insert_new(connection, suppressed), {"collection": collection, "id": article_id}
                )
                if not membership.find_article(connection, collection, article_id):
                    ledger.outdate_drafts()
                    return
            membership.delete_articles(
                ledger, [membership.require_article(connection, collection, article_id).key]
            )

    def lift_suppression(self, name: str, article_id: str) -> None:
        with self.opened(name, lock=True) as (connection, collection):
            own = delete(suppressed).where(
                suppressed.c.collection == collection.key, suppressed.c.id == article_id
            )
            if not membership.could_be_stored(article_id) or not connection.execute(own).rowcount:
                raise NotFoundError("unknown_article", "the collection suppresses no article with that id")

    def delete(self, name: str) -> None:
        with self.opened(name, lock=True) as (connection, collection):
            forget_words(connection, select(articles.c.key).where(articles.c.collection == collection.key))
            connection.execute(delete(collections).where(collections.c.key == collection.key))

    def present_or_default(self, name: str) -> Collection:
        check_name(name)
        if self.database.exists:
            with self.database.reading() as connection:
                if found := find_collection(connection, name):
                    return found
        return self._indexed_here(Collection(name=name))

    def _indexed_here(self, collection: Collection) -> Collection:
        """For a collection without articles. Raises for a model or a method that this process lacks."""
        bundle = self.engine.bundle(collection.model)
        if collection.method == "fast" and not bundle.task("granular").fast:
            raise InputError("invalid_request", f"{bundle.name!r} has no `fast` method; use hybrid or paper")
        return collection.indexed_by(bundle)
