"""Renews a collection's term index with another bundle. Stories and their members are not touched."""

from collections.abc import Callable
from dataclasses import replace

from sqlalchemy import ColumnElement, func, select, update

from app.errors import ConflictError
from app.scoring.scorer import Scorer
from app.store.collection import Collection, family_of, index_key_of, save_collection
from app.store.index import Terms, add_postings, remove_from_index
from app.store.readings import readings_of
from app.store.schema import articles
from app.store.store import Store

_ARTICLES_PER_STEP = 250


def reindex(
    store: Store,
    name: str,
    model: str | None = None,
    force: bool = False,
    report: Callable[[int, int], None] = lambda done, total: None,
) -> bool:
    """Carries on where an earlier run stopped. Returns False if the index was already up to date."""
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
    return outdated > 0


def adopt(store: Store, name: str, scorer: Scorer, force: bool = False) -> Collection:
    """Makes the bundle the one that the collection is to be indexed by."""
    with store.opened(name, lock=True) as (connection, collection):
        scorer.threshold("granular", collection.method)
        adopted = collection.indexed_by(scorer.bundle)
        adopted = replace(adopted, generation=adopted.generation + force)
        if adopted.model != collection.model:
            adopted = replace(adopted, threshold_anchor=None)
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
    postings = {
        row.key: Terms.of(reading.analysis).postings(row.key, row.starts)
        for row, reading in zip(rows.values(), readings_of(scorer, list(rows.values())), strict=True)
    }
    with store.opened(name, lock=True) as (connection, collection):
        if (collection.key, collection.generation) != (before.key, before.generation):
            return 1  # the next step finds out what changed
        present = connection.execute(
            select(*articles.c["key", "digest", "starts"]).where(articles.c.key.in_(rows))
        )
        unedited = [
            key for key, digest, starts in present if (digest, starts) == (rows[key].digest, rows[key].starts)
        ]
        remove_from_index(connection, unedited)
        add_postings(connection, before.key, (posting for key in unedited for posting in postings[key]))
        connection.execute(
            update(articles).where(articles.c.key.in_(unedited)).values(generation=before.generation)
        )
        if not rows:
            save_collection(connection, replace(collection, index_family=family_of(scorer.bundle)))
    store.database.let_others_write()
    return len(rows)


def _outdated(collection: Collection) -> ColumnElement[bool]:
    return (articles.c.collection == collection.key) & (articles.c.generation < collection.generation)
