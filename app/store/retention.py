"""Deletes the articles that have outlived `retention_days`, and shortens the change logs."""

from threading import Event

from sqlalchemy import Connection, select

from app.records.dates import DAY, Published
from app.store.changes import prunable, prune_some
from app.store.collection import Collection, find_collection
from app.store.database import Database
from app.store.ledger import Ledger
from app.store.membership import delete_articles
from app.store.schema import articles, collections

_ARTICLES_PER_TRANSACTION = 500


def has_expired(collection: Collection, span: Published, now: float) -> bool:
    """Of an article that arrives now."""
    days = collection.retention_days
    return days is not None and collection.retention_from == "published" and span.end < now - days * DAY


def expire_some(ledger: Ledger) -> int:
    """Returns how many went."""
    if keys := _expired(ledger.connection, ledger.collection, ledger.now):
        delete_articles(ledger, keys)
    return len(keys)


def sweep(database: Database, now: float, stop: Event | None = None) -> int:
    """Returns how many articles went. Any number of processes may sweep at once."""
    if not database.exists:
        return 0
    with database.reading() as connection:
        found = [Collection(**row._asdict()) for row in connection.execute(select(collections))]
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


def _expired(connection: Connection, collection: Collection, now: float) -> list[int]:
    if collection.retention_days is None:
        return []
    oldest = now - collection.retention_days * DAY
    is_old = articles.c.arrived < oldest
    if collection.retention_from == "published":
        is_old = (articles.c.starts < oldest) & (articles.c.ends < oldest)
    query = select(articles.c.key).where(articles.c.collection == collection.key, is_old)
    return list(connection.scalars(query.limit(_ARTICLES_PER_TRANSACTION)))
