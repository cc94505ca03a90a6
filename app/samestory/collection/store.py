"""A database with the models that read it, and transactions on its collections."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, select, update

from samestory.collection.db.database import Database
from samestory.collection.db.ledger import Ledger
from samestory.collection.db.paging import Page, Paging
from samestory.collection.db.schema import collections, stories
from samestory.collection.db.state import (
    State,
    check_name,
    find_collection,
    lock_or_create,
    opened,
    save_collection,
)
from samestory.collection.reading.views import collection_view
from samestory.collection.results import CollectionInfo
from samestory.errors import ConflictError, InputError
from samestory.records.article import MAX_ARTICLE_CHARS
from samestory.scoring.engine import Engine


class Store:
    """Safe between threads and replicas."""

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

    def opened(self, name: str, lock: bool = False) -> AbstractContextManager[tuple[Connection, State]]:
        return opened(self.database, name, lock)

    @contextmanager
    def changing(self, name: str, fresh: State | None = None) -> Iterator[Ledger]:
        """For changes to articles and stories. With `fresh`, the collection is made if need be.

        It asks for no model, so it works during any re-indexing.
        """
        with self._created(fresh) if fresh else self.opened(name, lock=True) as (connection, collection):
            ledger = Ledger(connection, collection, self.clock())
            yield ledger
            ledger.close()

    def configure(self, name: str, changes: Mapping[str, Any]) -> State:
        """Creates the collection if need be. Settings that are not in `changes` stay as they are."""
        wanted = self._indexed_here(replace(self.present_or_default(name), articles=0, **changes))
        with self._created(wanted) as (connection, present):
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

    def collections(self, paging: Paging) -> Page[CollectionInfo]:
        if not self.database.exists:
            return Page([], None)
        with self.database.reading() as connection:
            return paging.page(
                paging.rows(connection, select(collections), collections.c.key),
                lambda rows: [collection_view(State(**row._asdict()), self.engine) for row in rows],
            )

    def present_or_default(self, name: str) -> State:
        check_name(name)
        if self.database.exists:
            with self.database.reading() as connection:
                if found := find_collection(connection, name):
                    return found
        return self._indexed_here(State(name=name))

    @contextmanager
    def _created(self, fresh: State) -> Iterator[tuple[Connection, State]]:
        with self.database.writing(fresh.name) as connection:
            yield connection, lock_or_create(connection, fresh)

    def _indexed_here(self, collection: State) -> State:
        """For a collection without articles. Raises for a model or a method that this process lacks."""
        bundle = self.engine.bundle(collection.model)
        if collection.method == "fast" and not bundle.task("granular").fast:
            raise InputError("invalid_request", f"{bundle.name!r} has no `fast` method; use hybrid or paper")
        return collection.indexed_by(bundle)
