"""What a server does for its store unasked: re-index after an upgrade, and expire old articles."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread

from sqlalchemy import select

from app.errors import ConflictError, SamestoryError
from app.store.collection import Collection
from app.store.reindexing import reindex
from app.store.retention import sweep
from app.store.schema import collections
from app.store.store import Store

_log = logging.getLogger(__name__)
_SWEEP_SECONDS = 60
_STOP_SECONDS = 5


@contextmanager
def kept_up(store: Store) -> Iterator[Store]:
    """Never raises for the database's sake, because pair scoring must work without it."""
    # Replicas on PostgreSQL may run different bundles, and would undo each other's work.
    if store.database.kind == "sqlite":
        _reindex_outdated(store)
    stop = Event()
    sweeper = Thread(target=_keep_sweeping, args=(store, stop), name="retention", daemon=True)
    sweeper.start()
    try:
        yield store
    finally:
        stop.set()
        sweeper.join(_STOP_SECONDS)
        store.database.close()


def _reindex_outdated(store: Store) -> None:
    try:
        if not store.database.exists:
            return
        with store.database.reading() as connection:
            found = [Collection(**row._asdict()) for row in connection.execute(select(collections))]
    except SamestoryError as error:
        _log.error("collections are unavailable: %s", error)
        return
    for collection in found:
        try:
            if _is_outdated(store, collection):
                _log.info(
                    "re-indexing the collection %s with the model %s", collection.name, collection.model
                )
                reindex(store, collection.name)
        except SamestoryError as error:
            _log.error("the collection %s was not re-indexed: %s", collection.name, error)


def _is_outdated(store: Store, collection: Collection) -> bool:
    try:
        collection.judge(store.engine)
    except ConflictError:
        return True
    return False


def _keep_sweeping(store: Store, stop: Event) -> None:
    while not stop.is_set():
        try:
            if deleted := sweep(store.database, store.clock(), stop):
                _log.info("retention deleted %d articles", deleted)
        except SamestoryError as error:
            _log.warning("retention is waiting for the database: %s", error)
        stop.wait(_SWEEP_SECONDS)
