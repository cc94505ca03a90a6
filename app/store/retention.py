"""Deletes the articles that have outlived their collection's `retention_days`."""

from threading import Event

from sqlalchemy import Connection, select

from app.records.dates import DAY
from app.store.collection import Collection, find_collection
from app.store.database import Database
from app.store.membership import delete_articles
from app.store.schema import articles, collections

_ARTICLES_PER_TRANSACTION = 500


def expire_some(connection: Connection, collection: Collection, now: float) -> int:
    """Returns how many went. The caller holds the collection's lock."""
    if collection.retention_days is None:
        return 0
    expired = (
        select(articles.c.key)
        .where(articles.c.collection == collection.key)
        .where(articles.c.arrived < now - collection.retention_days * DAY)
        .limit(_ARTICLES_PER_TRANSACTION)
    )
    if keys := connection.scalars(expired).all():
        delete_articles(connection, keys, now)
    return len(keys)


def sweep(database: Database, now: float, stop: Event | None = None) -> int:
    """Expires articles in every collection. Any number of processes may do so at once."""
    if not database.exists:
        return 0
    with database.reading() as connection:
        names = connection.scalars(
            select(collections.c.name).where(collections.c.retention_days.is_not(None))
        ).all()
    total = 0
    for name in names:
        while not (stop and stop.is_set()):
            with database.writing() as connection:
                collection = find_collection(connection, name, lock=True)
                deleted = expire_some(connection, collection, now) if collection else 0
            total += deleted
            if deleted < _ARTICLES_PER_TRANSACTION:
                break
            database.let_others_write()
    return total
