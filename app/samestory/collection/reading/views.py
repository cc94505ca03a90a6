"""Collections, articles and changes as callers see them."""

import json
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, and_, func, select

from samestory.analysis.article import WarningCode
from samestory.collection.db import changes
from samestory.collection.db.ledger import PRESENT_RELATION, REPEATS
from samestory.collection.db.paging import Page, Paging, iso
from samestory.collection.db.schema import AnyRow, articles, developments, stories
from samestory.collection.db.state import SETTINGS, State
from samestory.collection.index.readings import published_of
from samestory.collection.reading.filters import Filter
from samestory.collection.results import (
    ArticleChanged,
    ArticleDeleted,
    ChangeItem,
    Changes,
    CollectionInfo,
    Placement,
    Status,
    StoredArticle,
    StoryChanged,
    StoryEnded,
)
from samestory.scoring.engine import Engine

_PAGE_CHARS = 4_000_000  # a page of long articles ends early rather than fill the memory
_cover, _match = articles.alias(), articles.alias()
CHARS = (
    func.length(articles.c.title)
    + func.length(articles.c.text)
    + func.coalesce(func.length(articles.c.metadata), 0)
).label("chars")
PLACED = (
    select(
        *articles.c["id", "match", "probability"],
        stories.c.id.label("story_id"),
        developments.c.id.label("development_id"),
        REPEATS.label("repeats"),
        PRESENT_RELATION.label("present_relation"),
        _cover.c.id.label("cover_id"),
    )
    .join_from(articles, stories, articles.c.story == stories.c.key)
    .join(developments, developments.c.key == articles.c.development)
    .outerjoin(_cover, _cover.c.key == articles.c.copy_of)
)
ARTICLES = PLACED.add_columns(
    *(each for each in articles.c if each.name not in PLACED.selected_columns),
    developments.c.undivided,
    (_match.c.story == articles.c.story).label("has_match"),
).outerjoin(_match, and_(_match.c.collection == articles.c.collection, _match.c.id == articles.c.match))


def collection_view(collection: State, engine: Engine) -> CollectionInfo:
    threshold = collection.threshold
    if collection.threshold_anchor and collection.model in engine.names:
        threshold = collection.threshold_for(engine.bundle(collection.model))
    return CollectionInfo(
        **{name: getattr(collection, name) for name in ("name", *SETTINGS, "articles", "stories")},
        model_version=collection.bundle_version,
        threshold_in_force=threshold,
    )


def article_views(connection: Connection, keys: Sequence[int]) -> list[StoredArticle]:
    return list(map(article_view, article_rows(connection, keys)))


def article_rows(connection: Connection, keys: Sequence[int]) -> Sequence[AnyRow]:
    return connection.execute(ARTICLES.where(articles.c.key.in_(keys)).order_by(articles.c.key)).all()


def rows_by_id(
    connection: Connection, collection: int, ids: Iterable[str], query: Select[*tuple[Any, ...]] = ARTICLES
) -> dict[str, AnyRow]:
    rows = connection.execute(query.where(articles.c.collection == collection, articles.c.id.in_(list(ids))))
    return {row.id: row for row in rows}


def article_keys(
    connection: Connection, chosen: ColumnElement[bool], paging: Paging
) -> tuple[list[int], bool]:
    """As many as fit on a page, and whether more follow."""
    keys = [row.key for row in paging.rows(connection, select(articles.c.key).where(chosen), articles.c.key)]
    sizes = select(CHARS).where(articles.c.key.in_(keys[: paging.limit])).order_by(articles.c.key)
    shown = fitting(connection.scalars(sizes).all())
    return keys[:shown], len(keys) > shown


def article_page(
    connection: Connection, collection: int, wanted: Filter, paging: Paging
) -> Page[StoredArticle]:
    keys, has_more = article_keys(connection, wanted.articles(connection, collection), paging)
    return Page(article_views(connection, keys), str(keys[-1]) if has_more else None)


def article_view(row: AnyRow) -> StoredArticle:
    published = published_of(row)
    return StoredArticle(
        id=row.id,
        title=row.title or None,
        text=row.text or None,
        published=published.isoformat() if published else None,
        url=row.url,
        source=row.source,
        language=row.language,
        metadata=row.metadata and json.loads(row.metadata),
        story=row.story_id,
        development=row.development_id,
        repeats=row.repeats,
        manual=row.manual,
        relation=row.present_relation,
        copy_of=row.cover_id,
        match=row.match if row.has_match else None,
        probability=row.probability if row.has_match else None,
        arrived=iso(row.arrived),
        updated=None if row.updated is None else iso(row.updated),
    )


def placement_of(row: AnyRow, status: Status, warnings: tuple[WarningCode, ...]) -> Placement:
    return Placement(
        row.id,
        status,
        row.story_id,
        row.development_id,
        row.repeats,
        row.present_relation,
        row.cover_id,
        row.match,
        row.probability,
        warnings,
    )


def change_page(
    connection: Connection, collection: State, cursor: str, limit: int, full: bool, now: float
) -> Changes:
    start = changes.cursor_in(collection, cursor, now)
    found = changes.entries_after(connection, collection, start, limit + 1, now)
    shown, present = found[:limit], []
    if full:
        ids = [entry.id if entry.kind == "article" else None for entry in shown]
        query = select(articles.c.id, articles.c.key, CHARS).where(articles.c.collection == collection.key)
        stored = {
            row.id: row for row in connection.execute(query.where(articles.c.id.in_(set(ids) - {None})))
        }
        shown = shown[: fitting([stored[each].chars if each in stored else 0 for each in ids])]
        present = article_views(connection, [stored[x].key for x in ids[: len(shown)] if x in stored])
    has_more = len(found) > len(shown)
    reached = changes.advanced(start, collection, shown[-1] if has_more else None, now)
    return Changes(list(map(_change, shown)), str(reached), has_more, {each.id: each for each in present})


def _change(entry: AnyRow) -> ChangeItem:
    if entry.kind == "story" and entry.gone:
        return StoryEnded("story", entry.id, True, entry.other)
    if entry.kind == "story":
        return StoryChanged("story", entry.id, False, entry.other)
    if entry.gone:
        return ArticleDeleted("article", entry.id, True)
    return ArticleChanged(
        "article", entry.id, False, entry.story, entry.development, entry.repeats, entry.relation, entry.other
    )


def fitting(sizes: Sequence[int]) -> int:
    return max(1, sum(total <= _PAGE_CHARS for total in accumulate(sizes)))
