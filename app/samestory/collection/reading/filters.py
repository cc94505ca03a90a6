"""Which articles a listing is about."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from sqlalchemy import Column, ColumnElement, Connection, Table, and_, bindparam, exists, func, select, true

from samestory.collection.db.finding import require_development, require_story
from samestory.collection.db.ledger import PRESENT_RELATION
from samestory.collection.db.schema import articles, developments, lookup_key, source_key, stories
from samestory.collection.db.words import Query, finds_source, is_part
from samestory.records.addresses import address_of
from samestory.scoring.judge import Relation

Clock = Literal["published", "arrived"]
_FEW = 2000


class Level(NamedTuple):
    table: Table
    member: Column[int]  # of the articles' table


STORIES, DEVELOPMENTS = Level(stories, articles.c.story), Level(developments, articles.c.development)


@dataclass(frozen=True, kw_only=True)
class Filter:
    """A range of time includes its start and not its end."""

    since: float | None = None
    until: float | None = None
    time: Clock = "published"
    story: str | None = None
    development: str | None = None
    repeats: bool | None = None
    source: str | None = None
    language: str | None = None
    url: str | None = None
    relation: Relation | None = None
    q: str | None = None

    @property
    def has_range(self) -> bool:
        return self.since is not None or self.until is not None

    @property
    def moment(self) -> Column[float]:
        return articles.c.arrived if self.time == "arrived" else articles.c.starts

    def in_range(self, table: Table | None = None) -> ColumnElement[bool]:
        moment = (articles if table is None else table).c[self.moment.name]
        after = true() if self.since is None else moment >= self.since
        return after if self.until is None else and_(after, moment < self.until)

    def timeless(self) -> "Filter":
        return replace(self, since=None, until=None)

    def articles(self, connection: Connection, collection: int) -> ColumnElement[bool]:
        """A condition on the articles' table, for a walk in order of arrival."""
        chosen = self._chosen(connection, collection)
        if self.url and (keys := _few(connection, articles.c.key, chosen)) is not None:
            return articles.c.key.in_(keys)
        if not self.has_range:
            return chosen
        # The index of times tells where the walk can start and stop. Adding 0 makes the database use it.
        ends = select(func.min(articles.c.key + 0), func.max(articles.c.key + 0))
        first, last = connection.execute(
            ends.where(articles.c.collection == collection, self.in_range())
        ).one()
        return chosen & articles.c.key.between(first or 0, last or 0)

    def groups(
        self, connection: Connection, collection: int, level: Level
    ) -> tuple[ColumnElement[bool], bool]:
        """A condition on the level's table: one member has all that is asked. And whether it names them."""
        if not (self.source or self.language or self.q):
            return true(), False
        chosen = self._chosen(connection, collection)
        if (keys := _few(connection, level.member, chosen)) is not None:
            return level.table.c.key.in_(set(keys)), True
        member = self._chosen(connection, collection, in_a_story=True)
        return exists().where(level.member == level.table.c.key, member), False

    def members(self, connection: Connection, collection: int) -> ColumnElement[bool] | None:
        """A condition on the articles of a card, or none if all will do."""
        is_narrowed = self.source or self.language or self.q or self.has_range
        return self._chosen(connection, collection, in_a_story=True) if is_narrowed else None

    def _chosen(
        self, connection: Connection, collection: int, in_a_story: bool = False
    ) -> ColumnElement[bool]:
        """Where a story or the words' index is the shorter way in, the collection's indexes are left out."""
        parts = [self.in_range()]
        if self.story is not None:
            parts.append(articles.c.story == require_story(connection, collection, self.story))
        elif not in_a_story and self.development is None:
            # PostgreSQL knows how common a word is, and chooses well by itself.
            is_searched = self.q and not (self.has_range or self.url) and connection.dialect.name == "sqlite"
            parts.append((articles.c.collection + 0 if is_searched else articles.c.collection) == collection)
        if self.development is not None:
            parts.append(
                articles.c.development == require_development(connection, collection, self.development).key
            )
        if self.repeats is not None:
            first = select(developments.c.representative).where(developments.c.key == articles.c.development)
            parts.append(
                articles.c.id != first.scalar_subquery()
                if self.repeats
                else articles.c.id == first.scalar_subquery()
            )
        if self.source:
            parts.append(_from_source(connection, collection, self.source))
        if self.language:
            parts.append(articles.c.language == self.language)
        if self.url:
            parts.append(articles.c.address == lookup_key(address_of(self.url) or self.url))
        if self.relation:
            parts.append(PRESENT_RELATION.in_([self.relation]))
        if self.q:
            key = articles.c.key + 0 if in_a_story else articles.c.key
            parts.append(Query.parse(self.q).condition(connection.dialect.name, key))
        return and_(*parts)


def _from_source(connection: Connection, collection: int, name: str) -> ColumnElement[bool]:
    if not is_part(name):
        return articles.c.source_key == source_key(name)
    one_of_each = select(func.max(articles.c.key)).where(articles.c.collection == collection)
    sources = select(*articles.c["source_key", "source"]).where(
        articles.c.key.in_(one_of_each.group_by(articles.c.source_key).correlate(None))
    )
    keys = [key for key, source in connection.execute(sources) if finds_source(name, source)]
    return articles.c.source_key.in_(bindparam(None, keys, expanding=True, literal_execute=True))


def _few(connection: Connection, column: ColumnElement[int], chosen: ColumnElement[bool]) -> list[int] | None:
    """Few rows are best fetched by their keys. Of many, a walk in the listing's order soon meets a page."""
    found = list(connection.scalars(select(column).where(chosen).limit(_FEW + 1)))
    return found if len(found) <= _FEW else None
