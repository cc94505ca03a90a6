"""Deletes the articles that have outlived `retention_days`, and shortens the change logs."""

from threading import Event

from sqlalchemy import Connection, select

from samestory.collection.db.changes import prunable, prune_some
from samestory.collection.db.database import Database
from samestory.collection.db.ledger import Ledger
from samestory.collection.db.schema import articles
from samestory.collection.db.state import State, all_collections, find_collection
from samestory.collection.editing.membership import delete_articles
from samestory.records.dates import DAY, Published

_ARTICLES_PER_TRANSACTION = 500
# Erasing rewrites the whole text index, so a large collection that expires all day waits longer between two.
_ARTICLES_ERASED_A_SECOND = 4000


def has_expired(collection: State, span: Published, now: float) -> bool:
    """Of an article that arrives now."""
    days = collection.retention_days
    return days is not None and collection.retention_from == "published" and span.end < now - days * DAY


def expire_some(ledger: Ledger) -> int:
    """Returns how many went."""
    if keys := _expired(ledger.connection, ledger.collection, ledger.now):
        delete_articles(ledger, keys, ledger.collection.articles / _ARTICLES_ERASED_A_SECOND)
    return len(keys)


def sweep(database: Database, now: float, stop: Event | None = None) -> int:
    """Returns how many articles went. Any number of processes may sweep at once."""
    if not database.exists:
        return 0
    with database.reading() as connection:
        found = all_collections(connection)
        names = [
            each.name for each in found if _expired(connection, each, now) or prunable(connection, each, now)
        ]
    total = 0
    for name in names:
        while not (stop and stop.is_set()):
            with database.writing(name) as connection:
                if (collection := find_collection(connection, name, lock=True)) is None:
                    break
                ledger = Ledger(connection, collection, now)
                deleted, pruned = expire_some(ledger), prune_some(connection, collection, now)
                ledger.close()
            total += deleted
            if not deleted and not pruned:
                break
            database.let_others_write()
    return total


def _expired(connection: Connection, collection: State, now: float) -> list[int]:
    if collection.retention_days is None:
        return []
    oldest = now - collection.retention_days * DAY
    moment, is_old = articles.c.arrived, articles.c.arrived < oldest
    if collection.retention_from == "published":
        moment, is_old = articles.c.starts, (articles.c.starts < oldest) & (articles.c.ends < oldest)
    query = select(articles.c.key).where(articles.c.collection == collection.key, is_old)
    # Latest first, so that copies go before their original and need no other.
    query = query.order_by(moment.desc(), articles.c.key.desc())
    return list(connection.scalars(query.limit(_ARTICLES_PER_TRANSACTION)))
