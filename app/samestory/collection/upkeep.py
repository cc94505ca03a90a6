"""What a server does for its store unasked: finish an upgrade, expire articles, and erase their words."""

import logging
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from threading import Thread

from samestory.collection.db.erasing import erase_deleted
from samestory.collection.db.state import State, all_collections, family_of, index_key_of
from samestory.collection.dividing import divide_some
from samestory.collection.editing.retention import sweep
from samestory.collection.reindexing import adopt, read_some, renew_some
from samestory.collection.store import Store
from samestory.errors import SamestoryError, UnavailableError
from samestory.work import Work, current_work

_log = logging.getLogger(__name__)
_SWEEP_SECONDS = 60
_ERASE_SECONDS = 10
_STOP_SECONDS = 5
Chore = Callable[[Store], set[int]]


@contextmanager
def kept_up(store: Store, elsewhere: Callable[[Chore], set[int]] | None = None) -> Iterator[Store]:
    """Never raises for the database's sake, because pair scoring must work without it.

    `elsewhere` runs a chore on another process's store.
    """
    work, first = Work(), _Pass(store, set())
    if store.database.kind == "sqlite":  # a server that is down could hold up the start
        first.adopt_bundles()

    def keep_tending() -> None:
        seen = first.seen
        with suppress(UnavailableError), work.running():
            while not work.abandoned.is_set():
                with _logged("the upkeep of collections was cut short"):
                    if store.database.exists:
                        chore = partial(_tend, seen)
                        seen = elsewhere(chore) if elsewhere else chore(store)
                work.abandoned.wait(_SWEEP_SECONDS)

    def keep_erasing() -> None:
        """Apart from the rest, which can take hours. It looks once more as the server stops."""
        is_stopping = False
        while not is_stopping:
            is_stopping = work.abandoned.wait(_ERASE_SECONDS)
            with _logged("deleted words are still in the database's files"):
                erase_deleted(store.database, math.inf if is_stopping else store.clock())

    threads = [Thread(target=each, name="upkeep", daemon=True) for each in (keep_tending, keep_erasing)]
    for thread in threads:
        thread.start()
    try:
        yield store
    finally:
        work.abandon()
        for thread in threads:
            thread.join(_STOP_SECONDS)


def _tend(seen: set[int], store: Store) -> set[int]:
    """Takes and returns the keys of the collections that have been seen."""
    this_pass, stop = _Pass(store, seen), current_work().abandoned
    ours = this_pass.adopt_bundles()
    with _logged("retention is waiting for the database"):
        if deleted := sweep(store.database, store.clock(), stop):
            _log.info("retention deleted %d articles", deleted)
    for collection in ours:
        scorer = store.engine.scorer(collection.model)
        with _logged(f"the collection {collection.name} was not re-indexed"):
            while not stop.is_set() and renew_some(store, collection.name, scorer):
                pass
        with _logged(f"the stories of {collection.name} were not divided into developments"):
            while not stop.is_set() and divide_some(store, collection.name):
                pass
        with _logged(f"some articles of {collection.name} still wait for the model world"):
            while not stop.is_set() and read_some(store, collection.name):
                pass
    return this_pass.seen


class _Pass:
    def __init__(self, store: Store, seen: set[int]) -> None:
        self._store = store
        self.seen = seen

    def adopt_bundles(self) -> list[State]:
        """Returns the collections that are to be indexed by a bundle that this process has loaded."""
        database, engine, ours = self._store.database, self._store.engine, []
        found: list[State] = []
        with _logged("collections are unavailable"):
            if database.exists:
                with database.reading() as connection:
                    found = all_collections(connection)
        for collection in (each for each in found if engine.is_loaded(each.model)):
            with _logged(f"the collection {collection.name} was not re-indexed"):
                collection = self._adopted(collection)
                if collection.index_key == index_key_of(engine.bundle(collection.model)):
                    ours.append(collection)
        return ours

    def _adopted(self, collection: State) -> State:
        """Only at first sight, or replicas with different bundles would undo each other's work for ever."""
        scorer = self._store.engine.scorer(collection.model)
        bundle = scorer.bundle
        is_current = (collection.bundle_version, collection.index_key) == (
            bundle.version,
            index_key_of(bundle),
        )
        # Another family's index is of no use to the other replicas, so there the operator decides.
        may_adopt = self._store.database.kind == "sqlite" or collection.index_family == family_of(bundle)
        if collection.key not in self.seen and may_adopt and not is_current:
            _log.info(
                "the collection %s now has version %s of %s", collection.name, bundle.version, bundle.name
            )
            collection = adopt(self._store, collection.name, scorer)
        self.seen.add(collection.key)
        return collection


@contextmanager
def _logged(consequence: str) -> Iterator[None]:
    try:
        yield
    except SamestoryError as error:
        if not current_work().abandoned.is_set():
            _log.warning("%s: %s", consequence, error)
