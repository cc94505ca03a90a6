"""Pages of a listing."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Generic, TypeVar

from sqlalchemy import ColumnElement, Connection, Select

from samestory.collection.db.schema import AnyRow
from samestory.errors import InputError

Item = TypeVar("Item")
CURSOR_PATTERN = "^[0-9]{0,18}$"


@dataclass(frozen=True)
class Page(Generic[Item]):
    """`next_cursor` is null on the last page, and only there."""

    items: list[Item]
    next_cursor: str | None


@dataclass(frozen=True)
class Paging:
    """Lists are in order of creation and a cursor is the last key seen, so writes cannot shift a page."""

    limit: int = 100
    after: int = 0

    @classmethod
    def from_cursor(cls, limit: int, cursor: str) -> "Paging":
        return cls(limit, int(checked_cursor(cursor, CURSOR_PATTERN) or 0))

    def rows(
        self, connection: Connection, query: Select[*tuple[Any, ...]], key: ColumnElement[int]
    ) -> Sequence[AnyRow]:
        """One more than the limit, which tells whether there is a next page."""
        return connection.execute(query.where(key > self.after).order_by(key).limit(self.limit + 1)).all()

    def page(self, rows: Sequence[AnyRow], views: Callable[[Sequence[AnyRow]], list[Item]]) -> Page[Item]:
        shown = rows[: self.limit]
        return Page(views(shown), str(shown[-1].key) if len(rows) > len(shown) else None)


def checked_cursor(cursor: str, pattern: str) -> str:
    if not re.fullmatch(pattern, cursor):
        raise InputError(
            "invalid_cursor", "`cursor` must be the `next_cursor` of an earlier page of this list"
        )
    return cursor


def iso(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat()
