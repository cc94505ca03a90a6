"""Keeps `copy_of` true: it names an article of its development that covers this one and is no copy itself.

It needs no model, because a deletion must work whatever is loaded.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from heapq import heappop, heappush

from sqlalchemy import Connection, bindparam, select, update

from samestory.collection.db.ledger import Ledger
from samestory.collection.db.lists import KEYS, in_parts
from samestory.collection.db.schema import AnyRow, articles
from samestory.collection.index.templates import stored_wording
from samestory.copies.originals import first_cover

_ORIGINALS_TRIED = 64
_ROWS = select(*articles.c["key", "story", "development", "digest", "relation", "copy_of"]).where(
    articles.c.key.in_(KEYS)
)
_COPIES = select(articles.c.key).where(articles.c.copy_of.in_(KEYS))
_ORIGINALS = (
    select(articles.c.key)
    .where(articles.c.development == bindparam("development"), articles.c.copy_of.is_(None))
    .order_by(articles.c.key)
    .limit(_ORIGINALS_TRIED)
)
_ONCE_COPIES = _ORIGINALS.where(articles.c.relation == "copy")
_TWINS = (
    select(articles.c.key)
    .where(articles.c.collection == bindparam("collection"), articles.c.digest == bindparam("digest"))
    .where(
        articles.c.development + 0 == bindparam("development"), articles.c.copy_of.is_(None)
    )  # 0: not by its index
    .limit(2)
)
_SAVE = update(articles).where(articles.c.key == bindparam("article"))


def mark_after_change(ledger: Ledger, keys: Sequence[int], development: int) -> None:
    """These articles were edited in the development, or moved into it."""
    connection = ledger.connection
    waiting = connection.scalars(_ONCE_COPIES, {"development": development}).all()
    mark_again(ledger, [*keys, *copies_of(connection, keys), *waiting])


def mark_again(ledger: Ledger, keys: Iterable[int], likely: int | None = None) -> None:
    """Decides these articles' marks again, earliest first. A first answer of `new` stands."""
    _Marking(ledger, sorted(set(keys)), likely).run()


def copies_of(connection: Connection, keys: Sequence[int]) -> list[int]:
    return [key for part in in_parts(keys) for key in connection.scalars(_COPIES, {"keys": part})]


class _Marking:
    """Reads a development's originals once and writes at the end, so the work is linear."""

    def __init__(self, ledger: Ledger, keys: list[int], likely: int | None) -> None:
        self._ledger, self._connection = ledger, ledger.connection
        self._waiting, self._likely = keys, likely
        self._rows: dict[int, AnyRow] = {}
        self._covers: dict[int, int | None] = {}  # the marks that have changed
        self._given: dict[int, list[int]] = defaultdict(list)  # the same, by cover
        self._originals: dict[
            tuple[int, bytes | None], list[int]
        ] = {}  # of a development, and of each text in it
        self._wording = lru_cache(2 * _ORIGINALS_TRIED)(lambda key: stored_wording(self._connection, key))
        self._read([*keys, likely or 0])

    def run(self) -> None:
        while self._waiting:
            row = self._rows.get(heappop(self._waiting))
            if row and row.relation != "new":
                self._decide(row)
        if changed := {key: x for key, x in self._covers.items() if x != self._rows[key].copy_of}:
            self._connection.execute(_SAVE, [{"article": key, "copy_of": x} for key, x in changed.items()])
            self._ledger.moved(changed, *{self._rows[key].story for key in changed})

    def _decide(self, row: AnyRow) -> None:
        before, twins, fellows = self._cover_of(row), self._known(row, row.digest), self._known(row, None)
        first = (self._rows.get(key or 0) for key in (self._likely, before))
        keys = [
            each.key
            for each in first
            if each and each.development == row.development and not self._cover_of(each)
        ]
        keys += (key for key in (*twins, *fellows[:_ORIGINALS_TRIED]) if not self._covers.get(key))
        others = ((key, self._wording(key)) for key in dict.fromkeys(keys) if key != row.key)
        self._covers[row.key] = cover = first_cover(self._wording(row.key), others)
        if cover:
            self._given[cover].append(row.key)
        elif before:
            twins.append(row.key)
            fellows.append(row.key)
        if cover and not before:
            orphans = [*copies_of(self._connection, [row.key]), *self._given.pop(row.key, ())]
            self._read(orphans)
            for key in orphans:
                heappush(self._waiting, key)

    def _cover_of(self, row: AnyRow) -> int | None:
        return self._covers.get(row.key, row.copy_of)

    def _known(self, row: AnyRow, digest: bytes | None) -> list[int]:
        if (row.development, digest) not in self._originals:
            query = _TWINS if digest else _ORIGINALS
            values = {
                "development": row.development,
                "collection": self._ledger.collection.key,
                "digest": digest,
            }
            self._originals[row.development, digest] = list(self._connection.scalars(query, values))
        return self._originals[row.development, digest]

    def _read(self, keys: Sequence[int], with_covers: bool = True) -> None:
        for part in in_parts([key for key in keys if key not in self._rows]):
            rows = self._connection.execute(_ROWS, {"keys": part}).all()
            self._rows |= {row.key: row for row in rows}
            if with_covers:
                self._read(list({row.copy_of for row in rows if row.copy_of}), with_covers=False)
