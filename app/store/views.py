"""Collections, stories and articles as callers see them, one at a time or in pages."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import accumulate
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, func, select

from app.errors import InputError
from app.store.matching import published_of
from app.store.schema import AnyRow, articles, collections, stories

View = dict[str, Any]
CURSOR_PATTERN = "^[0-9]{0,18}$"
_PAGE_CHARS = 4_000_000  # a page of long articles ends early rather than fill the memory

_COLLECTIONS = select(
    collections,
    select(func.count())
    .where(articles.c.collection == collections.c.key)
    .scalar_subquery()
    .label("articles"),
    select(func.count())
    .where(stories.c.collection == collections.c.key, stories.c.merged_into.is_(None))
    .scalar_subquery()
    .label("stories"),
)
_STORIES = select(
    stories,
    select(func.count()).where(articles.c.story == stories.c.key).scalar_subquery().label("size"),
    select(articles.c.id)
    .where(articles.c.story == stories.c.key)
    .order_by(articles.c.key)
    .limit(1)
    .scalar_subquery()
    .label("representative"),
)
_ARTICLES = select(articles, stories.c.id.label("story_id")).join_from(
    articles, stories, articles.c.story == stories.c.key
)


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
        if not re.fullmatch(CURSOR_PATTERN, cursor):
            raise InputError("invalid_cursor", "`cursor` must be the `next_cursor` of an earlier page")
        return cls(limit, int(cursor or 0))

    def rows(
        self, connection: Connection, query: Select[*tuple[Any, ...]], key: ColumnElement[int]
    ) -> Sequence[AnyRow]:
        """One more than the limit, which tells whether there is a next page."""
        return connection.execute(query.where(key > self.after).order_by(key).limit(self.limit + 1)).all()

    def page(self, rows: Sequence[AnyRow], view: Callable[[AnyRow], View]) -> Page:
        shown = rows[: self.limit]
        return Page(list(map(view, shown)), str(shown[-1].key) if len(rows) > len(shown) else None)


def collection_view(connection: Connection, key: int) -> View:
    return _collection(connection.execute(_COLLECTIONS.where(collections.c.key == key)).one())


def story_view(connection: Connection, key: int) -> View:
    return _story(connection.execute(_STORIES.where(stories.c.key == key)).one())


def article_view(connection: Connection, key: int) -> View:
    return _article(connection.execute(_ARTICLES.where(articles.c.key == key)).one())


def collection_page(connection: Connection, paging: Paging) -> Page:
    return paging.page(paging.rows(connection, _COLLECTIONS, collections.c.key), _collection)


def story_page(connection: Connection, collection: int, paging: Paging) -> Page:
    query = _STORIES.where(stories.c.collection == collection, stories.c.merged_into.is_(None))
    return paging.page(paging.rows(connection, query, stories.c.key), _story)


def article_page(connection: Connection, collection: int, story: int | None, paging: Paging) -> Page:
    chosen = articles.c.collection == collection if story is None else articles.c.story == story
    chars = (func.length(articles.c.title) + func.length(articles.c.text)).label("chars")
    sizes = paging.rows(connection, select(articles.c.key, chars).where(chosen), articles.c.key)
    fitting = sum(total <= _PAGE_CHARS for total in accumulate(row.chars for row in sizes))
    paging = Paging(min(paging.limit, max(fitting, 1)), paging.after)
    return paging.page(paging.rows(connection, _ARTICLES.where(chosen), articles.c.key), _article)


def _collection(row: AnyRow) -> View:
    shown = ("name", "model", "model_version", "method", "threshold", "window_hours", "retention_days")
    return {name: getattr(row, name) for name in (*shown, "articles", "stories")}


def _story(row: AnyRow) -> View:
    return {
        "id": row.id,
        "size": row.size,
        "representative": row.representative,
        "updated": _iso(row.updated),
    }


def _article(row: AnyRow) -> View:
    published = published_of(row)
    return {
        "id": row.id,
        "title": row.title or None,
        "text": row.text or None,
        "published": published and published.isoformat(),
        "url": row.url,
        "story": row.story_id,
        "manual": row.manual,
        "relation": row.relation,
        "arrived": _iso(row.arrived),
        "updated": None if row.updated is None else _iso(row.updated),
    }


def _iso(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat()
