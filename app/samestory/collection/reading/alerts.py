"""Watches and their alerts as callers see them. An alert keeps no words: it shows what is stored now."""

from collections.abc import Sequence

from sqlalchemy import Connection, func, select

from samestory.collection.db.changes import CHANGE_CURSOR_PATTERN, LATEST
from samestory.collection.db.paging import checked_cursor, iso
from samestory.collection.db.schema import AnyRow, alerts, articles, developments, watches
from samestory.collection.db.state import State, check_name
from samestory.collection.reading import views
from samestory.collection.reading.cards import Cards
from samestory.collection.results import Alert, Alerts, Watch
from samestory.errors import ConflictError, NotFoundError

LISTED = (
    select(alerts, articles.c.development)
    .join_from(alerts, articles, articles.c.key == alerts.c.article)
    .where(alerts.c.id.is_not(None))
)
_LAST_ALERT = select(func.max(alerts.c.key)).where(alerts.c.watch == watches.c.key).scalar_subquery()
WATCHES = select(watches, func.coalesce(_LAST_ALERT, 0).label("last_alert"))


def find_watch(connection: Connection, collection: int, name: str) -> AnyRow | None:
    check_name(name, "watch")
    return connection.execute(
        WATCHES.where(watches.c.collection == collection, watches.c.name == name)
    ).first()


def require_watch(connection: Connection, collection: int, name: str) -> AnyRow:
    if watch := find_watch(connection, collection, name):
        return watch
    raise NotFoundError("unknown_watch", f"the collection has no watch named {name!r}")


def watch_view(row: AnyRow) -> Watch:
    return Watch(row.name, row.q, row.source, row.language, row.min_sources, iso(row.since))


def alert_page(cards: Cards, collection: State, name: str, cursor: str, limit: int, last: int) -> Alerts:
    """Keys are given under the collection's lock, so they are in the order of the commits."""
    connection = cards.connection
    watch = require_watch(connection, collection.key, name)
    after = _place(collection, watch, cursor)
    if last:
        own = LISTED.where(alerts.c.watch == watch.key).order_by(alerts.c.key.desc())
        after = max(after, connection.scalar(own.offset(last).limit(1)) or 0)
    later = LISTED.add_columns(views.CHARS).where(alerts.c.watch == watch.key, alerts.c.key > after)
    found = connection.execute(later.order_by(alerts.c.key).limit(limit + 1)).all()
    shown = found[: views.fitting([row.chars for row in found[:limit]])]

    def cursor_at(key: int) -> str:
        return f"{watch.key}-{key}-{collection.last_change}"

    rows = {row.key: row for row in views.article_rows(connection, [row.article for row in shown])}
    items = [
        Alert(
            row.id, iso(row.at), views.article_view(rows[row.article]), card, row.follows, cursor_at(row.key)
        )
        for row, card in zip(shown, cards.of_developments(_developments_of(connection, shown)), strict=True)
    ]
    has_more = len(found) > len(shown)
    return Alerts(items, cursor_at(shown[-1].key if has_more else max(after, watch.last_alert)), has_more)


def _developments_of(connection: Connection, listed: Sequence[AnyRow]) -> list[AnyRow]:
    query = select(developments).where(developments.c.key.in_({row.development for row in listed}))
    rows = {row.key: row for row in connection.execute(query)}
    return [rows[row.development] for row in listed]


def _place(collection: State, watch: AnyRow, cursor: str) -> int:
    if checked_cursor(cursor, CHANGE_CURSOR_PATTERN) in ("", LATEST):
        return watch.last_alert if cursor else 0
    owner, after, change = map(int, cursor.split("-"))
    if owner != watch.key or change > collection.last_change:
        cause = "is of another watch, or of one that has since been deleted or restored from a backup"
        raise ConflictError("cursor_expired", f"the cursor {cause}; start again without one")
    return after
