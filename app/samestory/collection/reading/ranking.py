"""Lists a collection's stories or developments, in order of creation or highest first.

A ranking counts only the articles that were in their stories when its first page was read. So an arrival
or a merge cannot lift a story over the cursor, and paging misses none.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, Select, distinct, func, literal, select, true, tuple_

from samestory.collection.db.finding import could_be_stored, require_story
from samestory.collection.db.paging import Page, Paging, checked_cursor
from samestory.collection.db.schema import AnyRow, articles, developments
from samestory.collection.db.state import State
from samestory.collection.reading.filters import DEVELOPMENTS, STORIES, Filter, Level
from samestory.errors import InputError

Sort = Literal["size", "sources", "originals", "latest", "rising", "newest"]
_Query = Select[*tuple[Any, ...]]
_NUMBER = r"-?[0-9]{1,18}(\.[0-9]{1,20})?"


@dataclass(frozen=True)
class Listing:
    wanted: Filter
    sort: Sort | None = None
    min_size: int = 1
    limit: int = 100
    cursor: str = ""
    ids: Sequence[str] = ()  # only these

    def stories(self, connection: Connection, collection: State, now: float) -> Page[AnyRow]:
        """With a range, each row has the counts of the members in it, as `counted_size` and so on."""
        if self.sort == "newest":
            raise InputError("invalid_request", "sort: `newest` is for developments; stories have `latest`")
        chosen, is_named = self.wanted.groups(connection, collection.key, STORIES)
        return self._page(connection, collection, now, STORIES, chosen, is_named, self.wanted.has_range)

    def developments(self, connection: Connection, collection: State, now: float) -> Page[AnyRow]:
        """A range selects by a development's first article, and the sorts count all its members."""
        wanted = self.wanted
        chosen, is_named = wanted.timeless().groups(connection, collection.key, DEVELOPMENTS)
        chosen &= wanted.in_range(developments)
        if wanted.story is not None:
            chosen &= developments.c.story == require_story(connection, collection.key, wanted.story)
        is_named |= wanted.story is not None
        return self._page(connection, collection, now, DEVELOPMENTS, chosen, is_named, self.sort == "rising")

    def _page(
        self,
        connection: Connection,
        collection: State,
        now: float,
        level: Level,
        chosen: ColumnElement[bool],
        is_named: bool,
        counts_range: bool,
    ) -> Page[AnyRow]:
        table = level.table
        listed = select(table).where(chosen, table.c.size + 0 >= self.min_size)
        if self.ids:
            is_asked = table.c.id.in_(list(filter(could_be_stored, self.ids)))
            listed = listed.where(table.c.collection == collection.key, is_asked)
        # Only without a shorter way in is the database pointed at the collection's own indexes.
        walked = listed if is_named else listed.where(table.c.collection == collection.key)
        if self.sort is None:
            paging = Paging.from_cursor(self.limit, self.cursor)
            query = self._counted(level, listed, self._in_range(collection))[0] if counts_range else walked
            return paging.page(paging.rows(connection, query, table.c.key), list)
        as_of, started, after = self._place(collection, now)
        had_joined = articles.c.joined <= as_of
        queries: list[tuple[_Query, ColumnElement[Any]]]
        if self.sort == "newest":  # by the first article, so a repeat lifts nothing
            queries = [(walked, table.c[self.wanted.moment.name])]
        elif counts_range:
            queries = [self._counted(level, listed, self._in_range(collection, started) & had_joined)]
        else:
            grown = select(table.c.key).where(table.c.collection == collection.key, table.c.grown > as_of)
            queries = [
                (walked.where(table.c.grown + 0 <= as_of), table.c[self.sort]),
                replace(self, wanted=Filter())._counted(
                    level, listed, level.member.in_(grown.correlate(None)) & had_joined
                ),
            ]
        rows = [
            row
            for query, value in queries
            for row in self._highest(connection, query, value, table.c.key, after)
        ]
        rows.sort(key=lambda row: (row.value, row.key), reverse=True)
        if len(rows) <= self.limit:
            return Page(rows, None)
        last = rows[self.limit - 1]
        return Page(rows[: self.limit], f"{self.sort}_{as_of}_{started}_{last.value}_{last.key}")

    def _place(self, collection: State, now: float) -> tuple[int, int, tuple[float, int] | None]:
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

    def _in_range(self, collection: State, now: float = 0) -> ColumnElement[bool]:
        wanted = self.wanted
        if self.sort == "rising" and wanted.since is not None:
            length = max(0, (now if wanted.until is None else wanted.until) - wanted.since)
            wanted = replace(wanted, since=wanted.since - length)
        return (articles.c.collection == collection.key) & wanted.in_range()

    def _counted(
        self, level: Level, listed: _Query, members: ColumnElement[bool]
    ) -> tuple[_Query, ColumnElement[Any]]:
        """The groups with counts of these members, and the value to sort by."""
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
            select(level.member, *(value.label(f"counted_{name}") for name, value in values.items()))
            .where(members)
            .group_by(level.member)
            .having(size > 0)
            .subquery()
        )
        query = listed.join(counts, counts.c[0] == level.table.c.key).add_columns(*list(counts.c)[1:])
        return query, counts.c[f"counted_{self.sort or 'size'}"]

    def _highest(
        self,
        connection: Connection,
        query: _Query,
        value: ColumnElement[Any],
        key: ColumnElement[int],
        after: tuple[float, int] | None,
    ) -> Sequence[AnyRow]:
        if after:
            query = query.where(tuple_(value, key) < tuple_(*map(literal, after)))
        query = query.add_columns(value.label("value")).order_by(value.desc(), key.desc())
        return connection.execute(query.limit(self.limit + 1)).all()
