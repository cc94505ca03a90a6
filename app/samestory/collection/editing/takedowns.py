"""Takedowns: the ids, addresses and texts that a collection refuses."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, delete, select, union_all

from samestory.collection.db import finding
from samestory.collection.db.ledger import Ledger
from samestory.collection.db.paging import Page, checked_cursor, iso
from samestory.collection.db.schema import TRACES, AnyRow, articles, lookup_key, suppressed
from samestory.collection.db.state import insert_new
from samestory.collection.db.words import words_in
from samestory.collection.editing import membership
from samestory.collection.results import Suppression
from samestory.errors import NotFoundError
from samestory.records.addresses import article_address
from samestory.scoring.reading import address_in
from samestory.stories.addresses import names_one_article
from samestory.text.content import Content

_SHORTEST_BODY = 25  # words; a shorter text under another title may be any article's
_AT_ONE_ADDRESS = 16


class Traces(NamedTuple):
    """Lookup keys. Case, accents and punctuation make no difference to those of the text."""

    address: int | None = None
    words: int | None = None
    body: int | None = None

    @classmethod
    def of(cls, content: Content, address: str | None, has_templates: bool = False) -> "Traces":
        title, text = words_in(content.title), words_in(content.text)
        body = " ".join(text) if len(text) >= _SHORTEST_BODY and not has_templates else None
        return cls(lookup_key(address), lookup_key(" ".join(title + text)), lookup_key(body))


@dataclass(frozen=True)
class Takedowns:
    connection: Connection
    collection: int

    def exist(self) -> bool:
        return self.connection.execute(self._own().limit(1)).first() is not None

    def refusing(self, ids: Collection[str], traces: Traces) -> set[str]:
        """The ids of the takedowns that have any of these."""
        signs = [suppressed.c[name] == key for name, key in traces._asdict().items() if key is not None]
        queries = [self._own().where(sign) for sign in (suppressed.c.id.in_(ids), *signs)]
        return {row.id for row in self.connection.execute(union_all(*queries))}

    def every(self) -> list[AnyRow]:
        return sorted(self.connection.execute(self._own()), key=lambda row: row.id)

    def page(self, limit: int, cursor: str) -> Page[Suppression]:
        """By id. A cursor is the last id in hexadecimal."""
        after = bytes.fromhex(checked_cursor(cursor, "([0-9a-f]{2})*")).decode(errors="replace")
        query = self._own().where(suppressed.c.id > after.replace("\0", "")).order_by(suppressed.c.id)
        rows = self.connection.execute(query.limit(limit + 1)).all()
        items = [Suppression(row.id, None if row.at is None else iso(row.at)) for row in rows[:limit]]
        return Page(items, items[-1].id.encode().hex() if len(rows) > limit else None)

    def lift(self, article_id: str) -> None:
        own = delete(suppressed).where(
            suppressed.c.collection == self.collection, suppressed.c.id == article_id
        )
        if not finding.could_be_stored(article_id) or not self.connection.execute(own).rowcount:
            raise NotFoundError("unknown_article", "the collection suppresses no article with that id")

    def _own(self) -> Select[*tuple[Any, ...]]:
        return select(suppressed).where(suppressed.c.collection == self.collection)


def take_down(ledger: Ledger, article_id: str) -> bool:
    """Returns whether it was stored. It need not be, so a takedown can be repeated or come first."""
    article = finding.find_article(ledger.connection, ledger.collection.key, article_id)
    traces = _traces_of(ledger, article.key) if article else Traces(lookup_key(article_address(article_id)))
    suppress_all(ledger, [{"id": article_id, "at": ledger.now, **traces._asdict()}])
    if article:
        membership.delete_articles(ledger, [article.key])
    return article is not None


def suppress_all(ledger: Ledger, takedowns: Iterable[Mapping[str, object]]) -> None:
    """Takes rows of the table. One that is there already stays as it is."""
    blank = {"collection": ledger.collection.key, "at": None, **dict.fromkeys(TRACES)}
    ledger.connection.execute(insert_new(ledger.connection, suppressed), [{**blank, **x} for x in takedowns])
    ledger.outdate_drafts()


def _traces_of(ledger: Ledger, key: int) -> Traces:
    """An address that other items share is left out, or it would refuse all that a feed has."""
    connection = ledger.connection
    row = connection.execute(select(articles).where(articles.c.key == key)).one()
    content = Content(row.title, row.text)
    address = address_in(content, row.url) or article_address(row.id)
    if address:
        here = select(*articles.c["title", "text", "claim"]).where(
            articles.c.collection == row.collection, articles.c.address == lookup_key(address)
        )
        rows = connection.execute(here.limit(_AT_ONE_ADDRESS)).all()
        is_shared = len(rows) > 1 and any(each.claim for each in rows)
        if is_shared or not names_one_article(address, (Content(each.title, each.text) for each in rows)):
            address = None
    return Traces.of(content, address, row.templates is not None)
