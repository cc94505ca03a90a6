"""Lists a collection's stories, in order of creation or highest first.

A ranking counts only the articles that were in their stories when its first page was read. So an arrival
or a merge cannot lift a story over the cursor, and paging misses none.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, Select, distinct, func, literal, select, true, tuple_

from app.errors import InputError
from app.store.collection import Collection
from app.store.filters import Filter
from app.store.paging import Page, Paging, View, checked_cursor
from app.store.schema import AnyRow, articles, stories

Sort = Literal["size", "sources", "originals", "latest", "rising"]
_Query = Select[*tuple[Any, ...]]
_NUMBER = r"-?[0-9]{1,18}(\.[0-9]{1,20})?"
_COUNTS = ("size", "sources", "originals")


@dataclass(frozen=True)
class StoryListing:
    wanted: Filter
    sort: Sort | None = None
    min_size: int = 1
    limit: int = 100
    cursor: str = ""

    def page(
        self,
        connection: Connection,
        collection: Collection,
        now: float,
        cards: Callable[[Sequence[AnyRow]], list[View]],
    ) -> Page:
        def views(rows: Sequence[AnyRow]) -> list[View]:
            if not self.wanted.has_range:
                return cards(rows)
            counts = ({name: getattr(row, f"counted_{name}") for name in _COUNTS} for row in rows)
            return [card | {"in_range": each} for card, each in zip(cards(rows), counts, strict=True)]

        chosen, is_named = self.wanted.stories(connection, collection.key)
        listed = select(stories).where(chosen, stories.c.size + 0 >= self.min_size)
        # Only without a shorter way in is the database pointed at the collection's own indexes.
        walked = listed if is_named else listed.where(stories.c.collection == collection.key)
        if self.sort is None:
            paging = Paging.from_cursor(self.limit, self.cursor)
            query = self._counted(listed, self._in_range(collection))[0] if self.wanted.has_range else walked
            return paging.page(paging.rows(connection, query, stories.c.key), views)
        as_of, started, after = self._place(collection, now)
        had_joined = articles.c.joined <= as_of
        if self.wanted.has_range:
            queries = [self._counted(listed, self._in_range(collection, started) & had_joined)]
        else:
            grown = select(stories.c.key).where(
                stories.c.collection == collection.key, stories.c.grown > as_of
            )
            queries = [
                (walked.where(stories.c.grown + 0 <= as_of), stories.c[self.sort]),
                self._counted(listed, articles.c.story.in_(grown.correlate(None)) & had_joined),
            ]
        rows = [row for query, value in queries for row in self._highest(connection, query, value, after)]
        rows.sort(key=lambda row: (row.value, row.key), reverse=True)
        if len(rows) <= self.limit:
            return Page(views(rows))
        last = rows[self.limit - 1]
        return Page(views(rows[: self.limit]), f"{self.sort}_{as_of}_{started}_{last.value}_{last.key}")

    def _place(self, collection: Collection, now: float) -> tuple[int, int, tuple[float, int] | None]:
        """The change and the time at which the ranking began, and the value and key that it has reached."""
        if self.sort == "rising" and self.wanted.since is None:
            raise InputError(
                "invalid_request", "sort: `rising` compares a range of time, so it needs `since`"
            )
        if not self.cursor:
            return collection.last_change, int(now), None
        pattern = f"{self.sort}_[0-9]{{1,18}}_[0-9]{{1,18}}_{_NUMBER}_[0-9]{{1,18}}"
        _, as_of, started, value, key = checked_cursor(self.cursor, pattern).split("_")
        return int(as_of), int(started), (float(value) if "." in value else int(value), int(key))

    def _in_range(self, collection: Collection, now: float = 0) -> ColumnElement[bool]:
        wanted = self.wanted
        if self.sort == "rising" and wanted.since is not None:
            length = max(0, (now if wanted.until is None else wanted.until) - wanted.since)
            wanted = replace(wanted, since=wanted.since - length)
        return (articles.c.collection == collection.key) & wanted.in_range()

    def _counted(self, listed: _Query, members: ColumnElement[bool]) -> tuple[_Query, ColumnElement[Any]]:
        """The stories with counts of these members, and the value to sort by."""
        inside = self.wanted.in_range() if self.sort == "rising" else true()
        size = func.count().filter(inside)
        values = {
            "size": size,
            "sources": func.count(distinct(articles.c.source_key)).filter(inside),
            "originals": size - func.count(articles.c.copy_of).filter(inside),
            "latest": func.max(self.wanted.moment if self.wanted.has_range else articles.c.starts),
            "rising": size - (func.count() - size),
        }
        counts = (
            select(articles.c.story, *(value.label(f"counted_{name}") for name, value in values.items()))
            .where(members)
            .group_by(articles.c.story)
            .having(size > 0)
            .subquery()
        )
        query = listed.join(counts, counts.c.story == stories.c.key).add_columns(counts)
        return query, counts.c[f"counted_{self.sort or 'size'}"]

    def _highest(
        self,
        connection: Connection,
        query: _Query,
        value: ColumnElement[Any],
        after: tuple[float, int] | None,
    ) -> Sequence[AnyRow]:
        if after:
            query = query.where(tuple_(value, stories.c.key) < tuple_(*map(literal, after)))
        query = query.add_columns(value.label("value")).order_by(value.desc(), stories.c.key.desc())
        return connection.execute(query.limit(self.limit + 1)).all()
