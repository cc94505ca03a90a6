"""Which articles a listing is about."""

from dataclasses import dataclass
from typing import Literal

from sqlalchemy import ColumnElement, Connection, and_, exists, func, select, true

from app.records.addresses import address_of
from app.store.ledger import PRESENT_RELATION
from app.store.membership import require_story
from app.store.schema import articles, lookup_key, source_key, stories
from app.store.words import Query
from app.stories.judge import Relation

Clock = Literal["published", "arrived"]
_FEW = 2000


@dataclass(frozen=True, kw_only=True)
class Filter:
    """A range of time includes its start and not its end."""

    since: float | None = None
    until: float | None = None
    time: Clock = "published"
    story: str | None = None
    source: str | None = None
    language: str | None = None
    url: str | None = None
    relation: Relation | None = None
    q: str | None = None

    @property
    def has_range(self) -> bool:
        return self.since is not None or self.until is not None

    @property
    def moment(self) -> ColumnElement[float]:
        return articles.c.arrived if self.time == "arrived" else articles.c.starts

    def in_range(self) -> ColumnElement[bool]:
        after = true() if self.since is None else self.moment >= self.since
        return after if self.until is None else and_(after, self.moment < self.until)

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

    def stories(self, connection: Connection, collection: int) -> tuple[ColumnElement[bool], bool]:
        """A condition on the stories' table: one member has all that is asked. And whether it names them."""
        if not (self.source or self.language or self.q):
            return true(), False
        chosen = self._chosen(connection, collection)
        if (keys := _few(connection, articles.c.story, chosen)) is not None:
            return stories.c.key.in_(set(keys)), True
        member = self._chosen(connection, collection, in_a_story=True)
        return exists().where(articles.c.story == stories.c.key, member), False

    def _chosen(
        self, connection: Connection, collection: int, in_a_story: bool = False
    ) -> ColumnElement[bool]:
        """Where a story or the words' index is the shorter way in, the collection's indexes are left out."""
        parts = [self.in_range()]
        if self.story is not None:
            parts.append(articles.c.story == require_story(connection, collection, self.story))
        elif not in_a_story:
            # PostgreSQL knows how common a word is, and chooses well by itself.
            is_searched = self.q and not (self.has_range or self.url) and connection.dialect.name == "sqlite"
            parts.append((articles.c.collection + 0 if is_searched else articles.c.collection) == collection)
        if self.source:
            parts.append(articles.c.source_key == source_key(self.source))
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


def _few(connection: Connection, column: ColumnElement[int], chosen: ColumnElement[bool]) -> list[int] | None:
    """Few rows are best fetched by their keys. Of many, a walk in the listing's order soon meets a page."""
    found = list(connection.scalars(select(column).where(chosen).limit(_FEW + 1)))
    return found if len(found) <= _FEW else None
