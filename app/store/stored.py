"""Looks up the stored articles that an arrival is held against, and reads each only once."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import Connection, Double, bindparam, func, select

from app.records.dates import DAY, Published
from app.scoring.reading import Reading
from app.scoring.scorer import Scorer
from app.store.arrivals import ANALYSED_CHARS, ANALYSED_TITLE_CHARS, reading_of
from app.store.schema import AnyRow, articles, lookup_key, stories

_MEMBERS_SAMPLED = 12
_AT_ONE_ADDRESS = 16
_ROWS = (
    select(
        *articles.c["key", "id", "story", "digest", "dated", "starts", "ends", "copy_of"],
        *articles.c["url", "source", "templates", "standing"],
        stories.c.id.label("story_id"),
        func.substr(articles.c.title, 1, ANALYSED_TITLE_CHARS).label("title"),
        func.substr(articles.c.text, 1, ANALYSED_CHARS).label("text"),
    )
    .join_from(articles, stories, articles.c.story == stories.c.key)
    .where(articles.c.key.in_(bindparam("keys", expanding=True)))
)
_LATEST_IN_WINDOW = (
    select(articles.c.key)
    .where(articles.c.ends >= bindparam("earliest"), articles.c.starts <= bindparam("latest"))
    .where(articles.c.starts >= bindparam("earliest", type_=Double) - DAY)  # implied, but it ends the scan
    .order_by(articles.c.starts.desc(), articles.c.key.desc())
)
_IS_IN_PLACE = articles.c.standing.is_distinct_from("adrift")
_MEMBERS = _LATEST_IN_WINDOW.where(articles.c.story == bindparam("story"), _IS_IN_PLACE).limit(
    _MEMBERS_SAMPLED
)
_IDENTICAL = _LATEST_IN_WINDOW.where(
    articles.c.collection == bindparam("collection"), articles.c.digest == bindparam("digest")
).limit(1)
_AT_ADDRESS = (
    select(articles.c.key)
    .where(articles.c.collection == bindparam("collection"), articles.c.address == bindparam("address"))
    .where(_IS_IN_PLACE)
    .order_by(articles.c.key.desc())
    .limit(_AT_ONE_ADDRESS)
)


@dataclass(frozen=True)
class Stored:
    row: AnyRow
    reading: Reading

    def is_within(self, window: Published) -> bool:
        return not window.gap(Published(self.row.starts, self.row.ends))


class StoredArticles:
    """For one transaction."""

    def __init__(self, connection: Connection, collection: int, scorer: Scorer) -> None:
        self._connection = connection
        self._collection = collection
        self._scorer = scorer
        self._read: dict[int, Stored | None] = {}

    def read(self, keys: Iterable[int]) -> list[Stored]:
        wanted = dict.fromkeys(keys)
        if unread := [key for key in wanted if key not in self._read]:
            self._read.update(dict.fromkeys(unread))
            for row in self._connection.execute(_ROWS, {"keys": unread}).all():
                self._read[row.key] = Stored(row, reading_of(self._scorer, row))
        return [stored for key in wanted if (stored := self._read[key])]

    def latest_members(self, story: int, window: Published) -> list[int]:
        values = {"story": story, "earliest": window.start, "latest": window.end}
        return list(self._connection.scalars(_MEMBERS, values))

    def identical(self, digest: bytes, window: Published) -> list[int]:
        values = {"collection": self._collection, "digest": digest}
        return list(
            self._connection.scalars(_IDENTICAL, values | {"earliest": window.start, "latest": window.end})
        )

    def at_address(self, address: str) -> list[int]:
        values = {"collection": self._collection, "address": lookup_key(address)}
        return list(self._connection.scalars(_AT_ADDRESS, values))
