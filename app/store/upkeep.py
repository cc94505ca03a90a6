"""What a server does for its store unasked: re-index after an upgrade, and expire old articles."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread

from sqlalchemy import select

from app.errors import SamestoryError
from app.store.collection import Collection, family_of, index_key_of
from app.store.reindexing import adopt, renew_some
from app.store.retention import sweep
from app.store.schema import collections
from app.store.store import Store

_log = logging.getLogger(__name__)
_SWEEP_SECONDS = 60
_STOP_SECONDS = 5


@contextmanager
def kept_up(store: Store) -> Iterator[Store]:
    """Never raises for the database's sake, because pair scoring must work without it."""
    upkeep = _Upkeep(store)
    if store.database.kind == "sqlite":  # a server that is down could hold up the start
        upkeep.adopt_bundles()
    thread = Thread(target=upkeep.run, name="upkeep", daemon=True)
    thread.start()
    try:
        yield store
    finally:
        upkeep.stop.set()
        thread.join(_STOP_SECONDS)
        store.database.close()


class _Upkeep:
    def __init__(self, store: Store) -> None:
        self.stop = Event()
        self._store = store
        self._seen: set[int] = set()

    def run(self) -> None:
        while not self.stop.is_set():
            ours = self.adopt_bundles()
            with _logged("retention is waiting for the database"):
                if deleted := sweep(self._store.database, self._store.clock(), self.stop):
                    _log.info("retention deleted %d articles", deleted)
            for collection in ours:
                scorer = self._store.engine.scorer(collection.model)
                with _logged(f"the collection {collection.name} was not re-indexed"):
                    while not self.stop.is_set() and renew_some(self._store, collection.name, scorer):
                        pass
            self.stop.wait(_SWEEP_SECONDS)

    def adopt_bundles(self) -> list[Collection]:
        """Returns the collections that are to be indexed by a bundle that this process has loaded."""
        database, scorers, ours = self._store.database, self._store.engine.scorers, []
        found: list[Collection] = []
        with _logged("collections are unavailable"):
            if database.exists:
                with database.reading() as connection:
                    found = [Collection(**row._asdict()) for row in connection.execute(select(collections))]
        for collection in (each for each in found if each.model in scorers):
            with _logged(f"the collection {collection.name} was not re-indexed"):
                collection = self._adopted(collection)
                if collection.index_key == index_key_of(scorers[collection.model].bundle):
                    ours.append(collection)
        return ours

    def _adopted(self, collection: Collection) -> Collection:
        """Only at first sight, or replicas with different bundles would undo each other's work for ever."""
        scorer = self._store.engine.scorer(collection.model)
        bundle = scorer.bundle
        is_current = (collection.bundle_version, collection.index_key) == (
            bundle.version,
            index_key_of(bundle),
        )
        # Another family's index is of no use to the other replicas, so there the operator decides.
        may_adopt = self._store.database.kind == "sqlite" or collection.index_family == family_of(bundle)
        if collection.key not in self._seen and may_adopt and not is_current:
            _log.info(
                "the collection %s now has version %s of %s", collection.name, bundle.version, bundle.name
            )
            collection = adopt(self._store, collection.name, scorer)
        self._seen.add(collection.key)
        return collection


@contextmanager
def _logged(consequence: str) -> Iterator[None]:
    try:
        yield
    except SamestoryError as error:
        _log.warning("%s: %s", consequence, error)
