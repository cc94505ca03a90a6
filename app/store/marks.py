"""Keeps `copy_of` true: it names an article of the same story that covers this one and is no copy itself."""

from collections.abc import Iterable, Sequence
from heapq import heappop, heappush
from itertools import chain

from sqlalchemy import bindparam, func, select, update

from app.scoring.coverage import Wording, covers
from app.store.ledger import Ledger
from app.store.lists import in_parts
from app.store.schema import AnyRow, articles
from app.store.templates import wording_of
from app.work import checkpoint

_ORIGINALS_TRIED = 64
_ROWS = select(*articles.c["key", "story", "digest", "relation", "copy_of"]).where(
    articles.c.key.in_(bindparam("keys", expanding=True))
)
_TEXT = select(*articles.c["title", "text", "templates"]).where(articles.c.key == bindparam("key"))
_MEMBERS = select(func.coalesce(articles.c.copy_of, articles.c.key)).where(
    articles.c.story == bindparam("story")
)
_ORIGINALS = _MEMBERS.where(articles.c.copy_of.is_(None)).order_by(articles.c.key).limit(_ORIGINALS_TRIED)
_TWINS = (
    _MEMBERS.where(articles.c.collection == bindparam("collection"), articles.c.digest == bindparam("digest"))
    .where(articles.c.copy_of.is_(None))
    .limit(2)
)


class Marks:
    """Needs no model, because a deletion must work whatever is loaded."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._connection = ledger.connection
        self._wordings: dict[int, Wording] = {}

    def reconsider(self, keys: Iterable[int], likely: int | None = None) -> None:
        """Decides these articles' marks again, earliest first. A first answer of `new` stands."""
        waiting = sorted(set(keys))
        while waiting:
            key = heappop(waiting)
            row = self._rows([key]).get(key)
            if row is None or row.relation == "new":
                continue
            cover = self._first_cover(self._wording(key), self._candidates(row, likely))
            if cover != row.copy_of:
                self._connection.execute(update(articles).where(articles.c.key == key).values(copy_of=cover))
                self._ledger.changed([key], row.story)
                for copy in self.copies_of([key]) if cover else ():
                    heappush(waiting, copy)

    def after_change(self, keys: Sequence[int], story: int) -> None:
        """These articles were edited in the story, or moved into it."""
        once_copies = select(articles.c.key).where(
            articles.c.story == story, articles.c.relation == "copy", articles.c.copy_of.is_(None)
        )
        once_copies = once_copies.order_by(articles.c.key).limit(_ORIGINALS_TRIED)
        self.reconsider([*keys, *self.copies_of(keys), *self._connection.scalars(once_copies)])

    def copies_of(self, keys: Sequence[int]) -> list[int]:
        copies = select(articles.c.key)
        parts = (
            self._connection.scalars(copies.where(articles.c.copy_of.in_(part))) for part in in_parts(keys)
        )
        return list(chain.from_iterable(parts))

    def _candidates(self, row: AnyRow, likely: int | None) -> list[int]:
        first = self._rows([key for key in (likely, row.copy_of) if key]).values()
        values = {"story": row.story, "collection": self._ledger.collection.key, "digest": row.digest}
        keys = [each.key for each in first if each.story == row.story and each.copy_of is None]
        keys += [*self._connection.scalars(_TWINS, values), *self._connection.scalars(_ORIGINALS, values)]
        return [key for key in keys if key != row.key]

    def _first_cover(self, wording: Wording, keys: Iterable[int]) -> int | None:
        return next((key for key in dict.fromkeys(keys) if covers(self._wording(key), wording)), None)

    def _rows(self, keys: Sequence[int]) -> dict[int, AnyRow]:
        return {row.key: row for row in self._connection.execute(_ROWS, {"keys": keys})} if keys else {}

    def _wording(self, key: int) -> Wording:
        if key not in self._wordings:
            checkpoint()
            if len(self._wordings) > 2 * _ORIGINALS_TRIED:
                self._wordings.clear()
            row = self._connection.execute(_TEXT, {"key": key}).one()
            self._wordings[key] = wording_of(row)
        return self._wordings[key]
