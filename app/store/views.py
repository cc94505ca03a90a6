"""Collections, articles and changes as callers see them."""

import json
from collections.abc import Iterable, Sequence
from itertools import accumulate

from sqlalchemy import ColumnElement, Connection, and_, bindparam, func, select

from app.scoring.engine import Engine
from app.store import changes
from app.store.collection import SETTINGS, Collection
from app.store.filters import Filter
from app.store.ledger import PRESENT_RELATION
from app.store.paging import Page, Paging, View, iso
from app.store.readings import published_of
from app.store.schema import AnyRow, articles, collections, stories

_PAGE_CHARS = 4_000_000  # a page of long articles ends early rather than fill the memory
_cover, _match = articles.alias(), articles.alias()
_CHARS = (
    func.length(articles.c.title)
    + func.length(articles.c.text)
    + func.coalesce(func.length(articles.c.metadata), 0)
).label("chars")
ARTICLES = (
    select(
        articles,
        stories.c.id.label("story_id"),
        PRESENT_RELATION.label("present_relation"),
        _cover.c.id.label("cover_id"),
        (_match.c.story == articles.c.story).label("has_match"),
    )
    .join_from(articles, stories, articles.c.story == stories.c.key)
    .outerjoin(_cover, _cover.c.key == articles.c.copy_of)
    .outerjoin(_match, and_(_match.c.collection == articles.c.collection, _match.c.id == articles.c.match))
)
_BY_ID = ARTICLES.where(
    articles.c.collection == bindparam("collection"), articles.c.id.in_(bindparam("ids", expanding=True))
)


def collection_view(collection: Collection, engine: Engine) -> View:
    view = {name: getattr(collection, name) for name in ("name", *SETTINGS, "articles", "stories")}
    threshold = collection.threshold
    if collection.threshold_anchor and collection.model in engine.names:
        threshold = collection.threshold_for(engine.bundle(collection.model))
    return view | {"model_version": collection.bundle_version, "threshold_in_force": threshold}


def collection_page(connection: Connection, paging: Paging, engine: Engine) -> Page:
    return paging.page(
        paging.rows(connection, select(collections), collections.c.key),
        lambda rows: [collection_view(Collection(**row._asdict()), engine) for row in rows],
    )


def article_views(connection: Connection, keys: Sequence[int]) -> list[View]:
    return list(map(article_view, article_rows(connection, keys)))


def article_rows(connection: Connection, keys: Sequence[int]) -> Sequence[AnyRow]:
    return connection.execute(ARTICLES.where(articles.c.key.in_(keys)).order_by(articles.c.key)).all()


def rows_by_id(connection: Connection, collection: int, ids: Iterable[str]) -> dict[str, AnyRow]:
    return {row.id: row for row in connection.execute(_BY_ID, {"collection": collection, "ids": list(ids)})}


def article_keys(
    connection: Connection, chosen: ColumnElement[bool], paging: Paging
) -> tuple[list[int], bool]:
    """As many as fit on a page, and whether more follow."""
    keys = [row.key for row in paging.rows(connection, select(articles.c.key).where(chosen), articles.c.key)]
    sizes = select(_CHARS).where(articles.c.key.in_(keys[: paging.limit])).order_by(articles.c.key)
    shown = _fitting(connection.scalars(sizes).all())
    return keys[:shown], len(keys) > shown


def article_page(connection: Connection, collection: int, wanted: Filter, paging: Paging) -> Page:
    keys, has_more = article_keys(connection, wanted.articles(connection, collection), paging)
    return Page(article_views(connection, keys), str(keys[-1]) if has_more else None)


def article_view(row: AnyRow) -> View:
    published = published_of(row)
    return {
        "id": row.id,
        "title": row.title or None,
        "text": row.text or None,
        "published": published and published.isoformat(),
        "url": row.url,
        "source": row.source,
        "language": row.language,
        "metadata": row.metadata and json.loads(row.metadata),
        "story": row.story_id,
        "manual": row.manual,
        "relation": row.present_relation,
        "copy_of": row.cover_id,
        "match": row.match if row.has_match else None,
        "probability": row.probability if row.has_match else None,
        "arrived": iso(row.arrived),
        "updated": None if row.updated is None else iso(row.updated),
    }


def change_page(
    connection: Connection, collection: Collection, cursor: str, limit: int, full: bool, now: float
) -> View:
    start = changes.cursor_in(collection, cursor, now)
    found = changes.entries_after(connection, collection, start, limit + 1, now)
    items = list(map(changes.change_view, found[:limit]))
    if full:
        items = _with_articles(connection, collection.key, items)
    has_more = len(found) > len(items)
    reached = changes.advanced(start, collection, found[len(items) - 1] if has_more else None, now)
    return {"items": items, "next_cursor": str(reached), "more": has_more}


def _with_articles(connection: Connection, collection: int, items: list[View]) -> list[View]:
    ids = [item["id"] if item["kind"] == "article" else None for item in items]
    query = select(articles.c.id, articles.c.key, _CHARS).where(articles.c.collection == collection)
    stored = {row.id: row for row in connection.execute(query.where(articles.c.id.in_(set(ids) - {None})))}
    ids = ids[: _fitting([stored[each].chars if each in stored else 0 for each in ids])]
    views = {
        view["id"]: view for view in article_views(connection, [stored[x].key for x in ids if x in stored])
    }
    return [
        item | {"article": views.get(each)} if each else item for item, each in zip(items, ids, strict=False)
    ]


def _fitting(sizes: Sequence[int]) -> int:
    return max(1, sum(total <= _PAGE_CHARS for total in accumulate(sizes)))
