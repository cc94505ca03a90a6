"""Renews a collection's term index. Only the articles that no model could read are regrouped."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain

from sqlalchemy import ColumnElement, Connection, func, select, update

from samestory.collection.db.schema import AnyRow, articles, stories
from samestory.collection.db.state import UNREAD, State, family_of, index_key_of, save_collection
from samestory.collection.dividing import divide_some
from samestory.collection.editing.captioning import captioned, forget_captions
from samestory.collection.index.postings import IndexTerms, add_postings, remove_from_index
from samestory.collection.index.readings import readings_of
from samestory.collection.ingest.placing import Placing
from samestory.collection.store import Store
from samestory.errors import ConflictError
from samestory.scoring.reading import Reading, vectors_of
from samestory.scoring.scorer import Scorer

_ARTICLES_PER_STEP = 250
_UNREAD_PER_STEP = 32  # they are regrouped under the lock


def reindex(
    store: Store, name: str, model: str | None, force: bool, report: Callable[[int, int], None]
) -> bool:
    with store.opened(name) as (_, collection):
        scorer = store.engine.scorer(model or collection.model)
    collection = adopt(store, name, scorer, force)
    with store.opened(name) as (connection, _):
        outdated = connection.execute(select(func.count()).where(_outdated(collection))).scalar_one()
    done = collection.articles - outdated
    report(done, collection.articles)
    while stepped := renew_some(store, name, scorer):
        done = min(done + stepped, collection.articles)
        report(done, collection.articles)
    catch_up(store, name)
    return outdated > 0


def catch_up(store: Store, name: str) -> None:
    """What a server does in the background, for a command."""
    while divide_some(store, name) or read_some(store, name):
        pass


def adopt(store: Store, name: str, scorer: Scorer, force: bool = False) -> State:
    """Makes the bundle the one that the collection is to be indexed by."""
    with store.opened(name, lock=True) as (connection, collection):
        scorer.threshold("granular", collection.method)
        adopted = collection.indexed_by(scorer.bundle)
        adopted = replace(adopted, generation=adopted.generation + force)
        if adopted.model != collection.model:
            adopted = replace(adopted, threshold_anchor=None)
        if adopted.generation != collection.generation:  # its lexicon may weigh words otherwise
            forget_captions(connection, collection.key)
        save_collection(connection, adopted)
        return adopted


def renew_some(store: Store, name: str, scorer: Scorer) -> int:
    """Latest first, since arrivals are compared with those. Returns 0 once none is outdated.

    Each step is committed, and several processes may work on one collection at once.
    """
    with store.opened(name) as (connection, before):
        if before.index_key != index_key_of(scorer.bundle):
            raise ConflictError(
                "model_mismatch", f"another process is re-indexing {name!r} with a different model"
            )
        outdated = (
            select(articles)
            .where(_outdated(before))
            .order_by(articles.c.generation.desc(), articles.c.key.desc())
        )
        rows = {row.key: row for row in connection.execute(outdated.limit(_ARTICLES_PER_STEP))}
    if not rows and before.index_family:
        return 0
    readings = dict(zip(rows, readings_of(scorer, list(rows.values())), strict=True))
    with store.opened(name, lock=True) as (connection, collection):
        if (collection.key, collection.generation) != (before.key, before.generation):
            return 1  # the next step finds out what changed
        present = connection.execute(
            select(*articles.c["key", "digest", "starts"]).where(articles.c.key.in_(rows))
        )
        unedited = [x for x in present if (x.digest, x.starts) == (rows[x.key].digest, rows[x.key].starts)]
        _index(connection, before.key, before.generation, [(row, readings[row.key]) for row in unedited])
        if not rows:
            save_collection(connection, replace(collection, index_family=family_of(scorer.bundle)))
    store.database.let_others_write()
    return len(rows)


def read_some(store: Store, name: str) -> bool:
    """Groups the earliest articles that came while `world` could not be had. False if none can be."""
    with store.opened(name) as (connection, collection):
        unread = select(articles).where(
            articles.c.collection == collection.key, articles.c.generation == UNREAD
        )
        unread = unread.order_by(articles.c.key).limit(_UNREAD_PER_STEP)
        rows = connection.execute(unread).all()
    if not rows:
        return False
    judge = collection.judge(store.engine)
    readings = readings_of(judge.scorer, rows)
    if any(each.is_unread for each in readings):
        return False
    vectors_of(readings)  # into the cache, before taking the lock
    with captioned(store, name) as ledger:
        connection, collection = ledger.connection, ledger.collection
        judge, rows = collection.judge(store.engine), connection.execute(unread).all()
        read = list(zip(rows, readings_of(judge.scorer, rows), strict=True))
        _index(connection, collection.key, collection.generation_by(judge.scorer.bundle), read)
        theirs = update(stories).where(stories.c.key.in_({row.story for row in rows}))
        connection.execute(theirs.values(reviewed=False))
        if collection.auto_merge:
            Placing(connection, collection, judge, [], ledger.now, [row.key for row in rows]).write(ledger)
    store.database.let_others_write()
    return True


def _index(
    connection: Connection, collection: int, generation: int, read: Sequence[tuple[AnyRow, Reading]]
) -> None:
    remove_from_index(connection, [row.key for row, _ in read])
    postings = (IndexTerms.of(reading).postings(row.key, row.starts) for row, reading in read)
    add_postings(connection, collection, chain.from_iterable(postings))
    for value, is_unread in ((generation, False), (UNREAD, True)):
        keys = [row.key for row, reading in read if reading.is_unread == is_unread]
        connection.execute(update(articles).where(articles.c.key.in_(keys)).values(generation=value))


def _outdated(collection: State) -> ColumnElement[bool]:
    return (articles.c.collection == collection.key) & articles.c.generation.between(
        0, collection.generation - 1
    )
