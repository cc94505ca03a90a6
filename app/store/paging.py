"""Pages of a listing."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select

from app.errors import InputError
from app.store.schema import AnyRow

View = dict[str, Any]
CURSOR_PATTERN = "^[0-9]{0,18}$"


@dataclass(frozen=True)
class Page:
    items: list[View] = field(default_factory=list)
    next_cursor: str | None = None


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

    def page(self, rows: Sequence[AnyRow], views: Callable[[Sequence[AnyRow]], list[View]]) -> Page:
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
