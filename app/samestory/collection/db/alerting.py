"""Sets off a collection's watches, in the transaction that gives them cause.

An alert belongs to an article and moves with it. So a development is due when a watch finds one of its
articles and has an alert on none, whatever merges and splits have made it.
"""

import uuid
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from sqlalchemy import Connection, bindparam, delete, exists, insert, select, update

from samestory.collection.db.lists import KEYS, in_parts
from samestory.collection.db.schema import (
    AnyRow,
    alerts,
    articles,
    developments,
    lookup_key,
    watched,
    watches,
)
from samestory.collection.db.state import State
from samestory.collection.db.words import Query, Searchable, finds_source
from samestory.records.dates import DAY

_WATCHES = select(watches).where(watches.c.collection == bindparam("collection")).order_by(watches.c.key)
_TEXTS = select(*articles.c["key", "id", "digest", "arrived", "source", "language", "title", "text"])
_TEXTS = _TEXTS.where(articles.c.key.in_(KEYS))
_FORGET_FINDS = delete(watched).where(watched.c.article.in_(KEYS))
_GONE = select(*alerts.c["key", "trace"]).where(alerts.c.article.is_(None), alerts.c.trace.in_(KEYS))
_SAVE = update(alerts).where(alerts.c.key == bindparam("alert"))
_DUE = (
    select(watched.c.watch, watched.c.article, articles.c.development, articles.c.story)
    .join_from(articles, watched, watched.c.article == articles.c.key)
    .join(watches, watches.c.key == watched.c.watch)
    .join(developments, developments.c.key == articles.c.development)
    .where(articles.c.development.in_(KEYS))
    .where((watches.c.min_sources == 1) | (watches.c.min_sources <= developments.c.sources))
)
_TOLD = (
    select(*alerts.c["watch", "id"], *articles.c["story", "development"])
    .join_from(articles, alerts, alerts.c.article == articles.c.key)
    .where(articles.c.story.in_(KEYS))
    .order_by(alerts.c.key + 0)  # 0: not by walking all alerts
)


class _Finder:
    """A collection's watches, by the words of which each needs one, so that an article meets only a few."""

    def __init__(self, rows: Sequence[AnyRow]) -> None:
        self._watches = {row.key: (row, Query.parse(row.q or "")) for row in rows}
        self._by_word: dict[str, list[int]] = defaultdict(list)
        for key, (_, query) in self._watches.items():
            for word in [phrase[0] for phrase in query.wanted[0]] if query.wanted else ["*"]:
                self._by_word["*" if word.endswith("*") else word].append(key)

    def finding(self, article: AnyRow, now: float) -> Iterator[int]:
        text = Searchable(article.title, article.text)
        for key in {key for word in ("*", *text.words) for key in self._by_word.get(word, ())}:
            watch, query = self._watches[key]
            # A restored article has a new key, but its old time. Another replica's clock may be ahead.
            is_new = article.key > watch.last_article and article.arrived >= min(watch.since, now)
            has_source = not watch.source or finds_source(watch.source, article.source)
            if is_new and has_source and watch.language in (None, article.language) and query.finds(text):
                yield key


_finder = lru_cache(32)(_Finder)


@dataclass(frozen=True)
class Alerting:
    connection: Connection
    collection: State
    now: float

    def find(self, written: Collection[int], edited: Collection[int]) -> None:
        """Notes which watches find each of the articles that have arrived or been edited."""
        connection = self.connection
        for keys in in_parts(list(edited)):
            connection.execute(_FORGET_FINDS, {"keys": keys})
        for keys in in_parts(list(written)):
            finder = _finder(tuple(connection.execute(_WATCHES, {"collection": self.collection.key})))
            rows = connection.execute(_TEXTS, {"keys": keys}).all()
            if finds := [{"article": x.key, "watch": y} for x in rows for y in finder.finding(x, self.now)]:
                connection.execute(insert(watched), finds)
                traces = {self._trace_of(row): row.key for row in rows}
                for key, trace in connection.execute(_GONE, {"keys": list(traces)}).all():
                    connection.execute(_SAVE, {"alert": key, "article": traces[trace]})

    def hand_on(self, deleted: Sequence[AnyRow]) -> None:
        """A deleted article's alerts pass to what is left of its development, which must not alert again."""
        connection = self.connection
        for rows in ({row.key: row for row in part} for part in in_parts(deleted)):
            for alert in connection.execute(select(alerts).where(alerts.c.article.in_(rows))).all():
                article = rows[alert.article]
                gone = {"watch": alert.watch, "at": self.now, "trace": self._trace_of(article)}
                connection.execute(insert(alerts), gone)
                if heir := self._heir(alert.watch, article.development):
                    handed = {"article": heir.key, "id": alert.id if heir.is_found else None}
                    connection.execute(_SAVE, {"alert": alert.key, **handed})
            connection.execute(delete(alerts).where(alerts.c.article.in_(rows)))
            own = select(watches.c.key).where(watches.c.collection == self.collection.key)
            is_old = alerts.c.at < self.now - self.collection.changes_days * DAY
            gone_long = delete(alerts).where(alerts.c.article.is_(None), is_old)
            connection.execute(gone_long.where((alerts.c.watch + 0).in_(own)))

    def alert(self, touched: Collection[int], written: Collection[int]) -> None:
        """On those of these developments that are due."""
        connection, made = self.connection, []
        due = [row for keys in in_parts(list(touched)) for row in connection.execute(_DUE, {"keys": keys})]
        stories = in_parts(list({row.story for row in due}))
        earlier = [row for keys in stories for row in connection.execute(_TOLD, {"keys": keys})]
        told = {(row.watch, row.development) for row in earlier}
        latest = {(row.watch, row.story): row.id for row in earlier if row.id}
        for watch, article, development, story in sorted(due, key=lambda x: (x[1] not in written, x[1])):
            if (watch, development) not in told:
                told.add((watch, development))
                follows, latest[watch, story] = latest.get((watch, story)), uuid.uuid4().hex
                alert = {"id": latest[watch, story], "at": self.now, "follows": follows}
                made.append({"watch": watch, "article": article, **alert})
        if made:
            connection.execute(insert(alerts), made)

    def _heir(self, watch: int, development: int) -> AnyRow | None:
        """A member, if none has an alert, and if possible one that the watch finds."""
        is_told, is_found = (
            exists().where(table.c.article == articles.c.key, table.c.watch + 0 == watch).label(name)
            for table, name in ((alerts, "is_told"), (watched, "is_found"))
        )
        members = select(articles.c.key, is_told, is_found).where(articles.c.development == development)
        order = (is_told.desc(), is_found.desc(), articles.c.key)
        first = self.connection.execute(members.order_by(*order).limit(1)).first()
        return first if first and not first.is_told else None

    def _trace_of(self, article: AnyRow) -> int | None:
        return lookup_key(f"{self.collection.key} {article.id} {article.digest.hex()}")
