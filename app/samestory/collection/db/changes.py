"""A collection's change log: writing it, reading it from a cursor, and keeping it short.

An entry that a later one replaces is served for a quarter of `changes_days`, and a deletion for all of
them. So a reader that starts from nothing has the other three quarters to reach every deletion that it needs.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from sqlalchemy import Connection, bindparam, delete, insert, or_, select, update

from samestory.collection.db.lists import in_parts
from samestory.collection.db.paging import checked_cursor
from samestory.collection.db.schema import AnyRow, changes, collections
from samestory.collection.db.state import State
from samestory.errors import ConflictError
from samestory.records.dates import DAY

LATEST = "latest"
CHANGE_CURSOR_PATTERN = f"^([0-9]{{1,18}}-[0-9]{{1,18}}-[0-9]{{1,18}}|{LATEST})?$"
_HISTORY_SHARE = 0.25
_CLOCK_SLACK = 3600  # between replicas, and between a change's time and its commit
_PRUNED_AT_ONCE = 1000
_INSERT = insert(changes)
_OUTDATE = update(changes).where(
    changes.c.collection == bindparam("owner"),
    changes.c.id.in_(bindparam("subjects", expanding=True)),
    changes.c.kind == bindparam("of_kind"),
    changes.c.stale.is_(None),
)


class Change(NamedTuple):
    kind: Literal["article", "story"]
    id: str
    gone: bool = False
    story: str | None = None
    relation: str | None = None
    other: str | None = None
    development: str | None = None
    repeats: str | None = None


class Cursor(NamedTuple):
    collection: int
    number: int
    needs_from: int  # the time of the earliest deletion that the reader may not have seen

    def __str__(self) -> str:
        return "-".join(map(str, self))


def log_changes(connection: Connection, collection: State, log: Sequence[Change], now: float) -> None:
    if not log:
        return
    for kind in ("article", "story"):
        for ids in in_parts([each.id for each in log if each.kind == kind]):
            connection.execute(
                _OUTDATE, {"owner": collection.key, "subjects": ids, "of_kind": kind, "stale": now}
            )
    rows = [
        each._asdict()
        | {"collection": collection.key, "number": number, "at": now, "stale": now if each.gone else None}
        for number, each in enumerate(log, collection.last_change + 1)
    ]
    connection.execute(_INSERT, rows)


def cursor_in(collection: State, text: str, now: float) -> Cursor:
    """Raises unless the log still has all that a reader at that cursor needs."""
    if not checked_cursor(text, CHANGE_CURSOR_PATTERN):
        return Cursor(collection.key, 0, int(_history_start(collection, now)))
    if text == LATEST:
        return Cursor(collection.key, collection.last_change, int(now))
    cursor = Cursor(*map(int, text.split("-")))
    if cursor.collection != collection.key or cursor.number > collection.last_change:
        cause = "is of another collection, or of one that has since been deleted or restored from a backup"
    elif cursor.needs_from < int(_log_start(collection, now)):
        cause = f"is older than the change log, which keeps {collection.changes_days:g} days"
    else:
        return cursor
    raise ConflictError("cursor_expired", f"the cursor {cause}; start again without one")


def entries_after(
    connection: Connection, collection: State, cursor: Cursor, limit: int, now: float
) -> Sequence[AnyRow]:
    is_served = or_(
        changes.c.gone, changes.c.stale.is_(None), changes.c.stale >= _history_start(collection, now)
    )
    query = select(changes).where(changes.c.collection == collection.key, changes.c.number > cursor.number)
    return connection.execute(query.where(is_served).order_by(changes.c.number).limit(limit)).all()


def advanced(cursor: Cursor, collection: State, last: AnyRow | None, now: float) -> Cursor:
    """Past the entry `last`, or without one past the whole log."""
    number, at = (last.number, last.at) if last else (collection.last_change, now)
    return Cursor(cursor.collection, number, max(cursor.needs_from, int(at)))


def prunable(connection: Connection, collection: State, now: float) -> list[int]:
    """Some of the entries that no reader can be served any more."""
    numbers = select(changes.c.number).where(changes.c.collection == collection.key).limit(_PRUNED_AT_ONCE)
    return [
        number
        for gone, start in ((False, _history_start(collection, now)), (True, _log_start(collection, now)))
        for number in connection.scalars(
            numbers.where(changes.c.gone == gone, changes.c.stale < start - _CLOCK_SLACK)
        )
    ]


def prune_some(connection: Connection, collection: State, now: float) -> int:
    if numbers := prunable(connection, collection, now):
        connection.execute(
            delete(changes).where(changes.c.collection == collection.key, changes.c.number.in_(numbers))
        )
        # Remembered, or a longer `changes_days` would bring back cursors that can no longer be served.
        own_row = update(collections).where(collections.c.key == collection.key)
        connection.execute(own_row.values(changes_from=_log_start(collection, now)))
    return len(numbers)


def _log_start(collection: State, now: float) -> float:
    return max(collection.changes_from, now - collection.changes_days * DAY)


def _history_start(collection: State, now: float) -> float:
    return max(collection.changes_from, now - _HISTORY_SHARE * collection.changes_days * DAY)
