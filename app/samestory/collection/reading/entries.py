"""Developments and alerts as the entries of a feed, newest first."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple
from uuid import NAMESPACE_URL, UUID, uuid5

from sqlalchemy import Connection, func, select

from samestory.collection.db.schema import AnyRow, alerts, articles, entry_of, stories
from samestory.collection.db.state import State
from samestory.collection.reading.alerts import LISTED, require_watch
from samestory.collection.reading.cards import Cards
from samestory.collection.results import Entry, Link
from samestory.stories.summary import title_among
from samestory.text.content import Content

_TEXT_CHARS = 4000
_OTHER_SOURCES = 20
_LINK = (
    *articles.c["url", "source", "source_key", "development"],
    func.substr(articles.c.title, 1, 300).label("title"),
)


class _Head(NamedTuple):
    id: UUID
    at: float
    article: str


def of_developments(cards: Cards, collection: State, rows: Sequence[AnyRow]) -> list[Entry]:
    heads = [
        _Head(uuid5(NAMESPACE_URL, f"{collection.name}/{entry_of(row)}"), row.arrived, card.lead.id)
        for row, card in zip(rows, cards.of_developments(rows), strict=True)
    ]
    return _entries(cards, collection, heads)


def of_alerts(cards: Cards, collection: State, watch: str, limit: int) -> list[Entry]:
    key = require_watch(cards.connection, collection.key, watch).key
    latest = LISTED.add_columns(articles.c.id.label("article_id")).where(alerts.c.watch == key)
    rows = cards.connection.execute(latest.order_by(alerts.c.key.desc()).limit(limit))
    return _entries(cards, collection, [_Head(UUID(row.id), row.at, row.article_id) for row in rows])


def _entries(cards: Cards, collection: State, heads: Sequence[_Head]) -> list[Entry]:
    text = func.substr(articles.c.text, 1, _TEXT_CHARS + 1).label("text")
    query = select(articles.c.id, *_LINK, text, stories.c.id.label("story")).join_from(articles, stories)
    query = query.where(
        articles.c.collection == collection.key, articles.c.id.in_([x.article for x in heads])
    )
    rows = {row.id: row for row in cards.connection.execute(query)}
    sources = _sources(cards.connection, {row.development for row in rows.values()})
    return [
        Entry(
            title=title_among(own, cards.lexicon_for(own)),
            url=row.url,
            source=row.source,
            id=head.id,
            at=head.at,
            text=row.text if len(row.text) <= _TEXT_CHARS else f"{row.text[:-1]}…",
            story=row.story,
            others=[
                Link(x.title, x.url, x.source)
                for x in sources[row.development]
                if x.source_key != row.source_key
            ],
        )
        for head in heads
        for row in [rows[head.article]]
        for own in [[Content(row.title, row.text)]]
    ]


def _sources(connection: Connection, developments: set[int]) -> dict[int, list[AnyRow]]:
    """For each, the first article with an address from each of its first sources."""
    first = func.min(articles.c.key)
    place = func.row_number().over(partition_by=articles.c.development, order_by=first)
    ranked = (
        select(first.label("key"), place.label("place"))
        .where(articles.c.development.in_(developments), articles.c.url.is_not(None))
        .group_by(*articles.c["development", "source_key"])
        .subquery()
    )
    query = select(*_LINK).join_from(ranked, articles, articles.c.key == ranked.c.key)
    found = defaultdict(list)
    for row in connection.execute(query.where(ranked.c.place <= _OTHER_SOURCES).order_by(ranked.c.place)):
        found[row.development].append(row)
    return found
