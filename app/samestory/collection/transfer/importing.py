"""Adds the rows of files to a collection as a stream. Each commit records how far the import has come."""

import math
import pickle
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, count, groupby
from operator import attrgetter
from tempfile import TemporaryFile
from typing import TypeVar

from sqlalchemy import ColumnElement, delete, insert, select

from samestory.collection.db.erasing import erase_deleted
from samestory.collection.db.ledger import Ledger
from samestory.collection.db.schema import imports, lookup_key
from samestory.collection.editing.takedowns import suppress_all
from samestory.collection.editing.watching import save_watch
from samestory.collection.ingest.arrivals import Arrival
from samestory.collection.ingest.deliveries import Delivery, Sent, Step, groups_named_in
from samestory.collection.ingest.writing import Writer
from samestory.collection.reading.alerts import find_watch
from samestory.collection.reindexing import catch_up
from samestory.collection.results import Outcome
from samestory.collection.store import Store
from samestory.collection.transfer.restoring import ExportedExtras, ExportedRow
from samestory.errors import InputError, NotFoundError
from samestory.files import Row
from samestory.records.addresses import article_address
from samestory.records.article import Article
from samestory.records.names import column_key
from samestory.scoring.scorer import Scorer
from samestory.text.cleaning import has_words
from samestory.text.content import Content, content_of

_Item = TypeVar("_Item")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")  # only in an export that was edited


@dataclass(frozen=True)
class Import:
    store: Store
    name: str
    keep_stories: bool = False
    replaces: bool = False
    fingerprint: str | None = None  # of the files and options; none for a stream, which cannot be read again

    def rows_done(self) -> int:
        """By an earlier run that was stopped."""
        with suppress(NotFoundError), self.store.opened(self.name) as (connection, collection):
            return connection.scalar(select(imports.c.rows).where(self._is_ours(collection.key))) or 0
        return 0

    def run(self, rows: Iterable[Row], done: int = 0) -> Iterator[tuple[Row, Outcome]]:
        """Passes over the first `done` rows, and yields each other once it is durable."""
        waiting = deque[tuple[Row, int]]()
        remaining = self._remaining(rows, done)
        if (first := next(remaining, None)) is None:
            return
        collection = self.store.present_or_default(self.name)
        scorer = collection.judge(self.store.engine).scorer

        failures: list[InputError] = []

        def steps() -> Iterator[Step]:
            for number, row, delivery in _until_it_fails(chain([first], remaining), failures):
                waiting.append((row, number))
                try:
                    yield self._step_for(row, scorer, delivery)
                except InputError as error:
                    yield error.with_traceback(None)

        def note_progress(ledger: Ledger, taken: int) -> None:
            if self.fingerprint:
                ledger.connection.execute(delete(imports).where(self._is_ours(ledger.collection.key)))
                values = {"collection": ledger.collection.key, "fingerprint": self.fingerprint}
                ledger.connection.execute(insert(imports), values | {"rows": waiting[taken - 1][1]})

        for outcome in Writer(self.store, collection, note_progress).write(steps()):
            yield waiting.popleft()[0], outcome
        if failures:
            raise failures[0]
        with suppress(NotFoundError), self.store.opened(self.name, lock=True) as (connection, collection):
            connection.execute(delete(imports).where(self._is_ours(collection.key)))
        # There may be no server to finish the grouping, or to erase what expired meanwhile.
        with suppress(NotFoundError):
            catch_up(self.store, self.name)
        erase_deleted(self.store.database, math.inf)

    def _remaining(self, rows: Iterable[Row], done: int) -> Iterator[tuple[int, Row, Delivery]]:
        """Each row after the first `done`, with its number from 1 and what its whole file shows."""
        numbers = count(1)
        for _, own in groupby(rows, attrgetter("file")):
            for row, delivery in _with_delivery(own, self.replaces):
                number = next(numbers)
                if not (row.is_export and self._take_extras(row, delivery)) and number > done:
                    yield number, row, delivery

    def _take_extras(self, row: Row, delivery: Delivery) -> bool:
        """An export's takedowns always hold. Returns whether the row has nothing else."""
        try:
            stored = ExportedExtras.of(row.fields).stored
        except InputError:  # the row's own turn reports it
            return False
        if stored.settings and self.keep_stories and not self.store.present_or_default(self.name).key:
            self.store.configure(self.name, stored.settings.model_dump())
        if stored.suppressed:
            takedowns = [
                {"id": x, "address": lookup_key(article_address(x))} if isinstance(x, str) else x.model_dump()
                for x in stored.suppressed
            ]
            delivery.own_takedowns.update(str(each["id"]) for each in takedowns)
            with self.store.changing(self.name, self.store.present_or_default(self.name)) as ledger:
                suppress_all(ledger, takedowns)
        if stored.watches and self.keep_stories:
            with self.store.changing(self.name, self.store.present_or_default(self.name)) as ledger:
                for watch in stored.watches:
                    if not find_watch(ledger.connection, ledger.collection.key, watch.name):
                        save_watch(ledger, watch.name, watch, watch.since)
        return bool(stored.suppressed or stored.watches) and row.fields.get("id") is None

    def _step_for(self, row: Row, scorer: Scorer, delivery: Delivery) -> Sent:
        article = row.article_or_raise()
        if row.is_export:  # its text is clean, and its dates mean just what they say
            content = Content(*(next(iter(each), "") for each in (article.titles, article.texts)))
            article = replace(article, published=article.published if row.fields.get("published") else None)
            arrival = Arrival(scorer, article, content if _is_plain(content) else content_of(article))
        else:
            arrival = Arrival.of(scorer, article, row.fields)
        article_id = arrival.own_id(may_make_one=True)
        own = {column_key(name): value for name, value in row.fields.items()}
        story, development = groups_named_in(own if self.keep_stories else None)
        restore = ExportedRow.of(row.fields).restore if story and row.is_export else None
        claim = ExportedExtras.of(row.fields).stored.claim if row.is_export else None
        return Sent(article_id, arrival, delivery, story, development, restore, claim)

    def _is_ours(self, collection: int) -> ColumnElement[bool]:
        return (imports.c.collection == collection) & (imports.c.fingerprint == self.fingerprint)


def _with_delivery(rows: Iterable[Row], replaces: bool) -> Iterator[tuple[Row, Delivery]]:
    """One file's rows, which wait on disk until all have been seen."""
    failures: list[InputError] = []

    def articles() -> Iterator[Article]:
        for row in _until_it_fails(rows, failures):
            pickle.dump(row, spool)
            yield from filter(None, [row.article])

    with TemporaryFile() as spool:
        delivery, end = Delivery.of(articles(), replaces, is_file=True), spool.tell()
        spool.seek(0)
        while spool.tell() < end:
            yield pickle.load(spool), delivery
    if failures:
        raise failures[0]


def _until_it_fails(items: Iterable[_Item], failures: list[InputError]) -> Iterator[_Item]:
    """The failure is left for later, so that the rows before it are still stored."""
    try:
        yield from items
    except InputError as error:
        failures.append(error)


def _is_plain(content: Content) -> bool:
    return has_words(content.whole) and not _UNSTORABLE.search(content.whole)
