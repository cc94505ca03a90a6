"""Adds the rows of files to a collection as a stream. Each commit records how far the import has come."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice

from sqlalchemy import ColumnElement, delete, insert, select

from app.errors import InputError, NotFoundError
from app.files import Row
from app.records.names import column_key
from app.scoring.scorer import Scorer
from app.store.arrivals import Arrival
from app.store.ledger import Ledger
from app.store.restoring import ExportedRow
from app.store.schema import imports
from app.store.store import Store
from app.store.turns import Outcome, Sent, Step, story_named_in
from app.text.cleaning import has_words
from app.text.content import Content, content_of

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")  # only in an export that was edited


@dataclass(frozen=True)
class Import:
    store: Store
    name: str
    keep_stories: bool = False
    fingerprint: str | None = None  # of the files and options; none for a stream, which cannot be read again

    def rows_done(self) -> int:
        """By an earlier run that was stopped."""
        with suppress(NotFoundError), self.store.opened(self.name) as (connection, collection):
            return connection.scalar(select(imports.c.rows).where(self._is_ours(collection.key))) or 0
        return 0

    def run(self, rows: Iterable[Row], done: int = 0) -> Iterator[tuple[Row, Outcome]]:
        """Passes over the first `done` rows, and yields each other once it is durable."""
        remaining = islice(rows, done, None)
        first = list(islice(remaining, 1))
        if first:
            self._take_settings(first[0])
        collection = self.store.present_or_default(self.name)
        scorer, waiting = collection.judge(self.store.engine).scorer, deque[Row]()

        def steps() -> Iterator[Step]:
            for row in chain(first, remaining):
                waiting.append(row)
                try:
                    yield self._step_for(row, scorer)
                except InputError as error:
                    yield error.with_traceback(None)

        def note_progress(ledger: Ledger, taken: int) -> None:
            if self.fingerprint:
                ledger.connection.execute(delete(imports).where(self._is_ours(ledger.collection.key)))
                values = {"collection": ledger.collection.key, "fingerprint": self.fingerprint}
                ledger.connection.execute(insert(imports), values | {"rows": done + taken})

        for outcome in self.store.ingest(collection, steps(), note_progress):
            done += 1
            yield waiting.popleft(), outcome
        with suppress(NotFoundError), self.store.opened(self.name, lock=True) as (connection, collection):
            connection.execute(delete(imports).where(self._is_ours(collection.key)))

    def _take_settings(self, row: Row) -> None:
        """An export brings its own, for a collection that does not exist yet."""
        if self.keep_stories and row.is_export and not self.store.present_or_default(self.name).key:
            with suppress(InputError):  # the row's own turn reports it
                if settings := ExportedRow.of(row.fields).stored.settings:
                    self.store.configure(self.name, settings.model_dump())

    def _step_for(self, row: Row, scorer: Scorer) -> Sent:
        article = row.article_or_raise()
        if row.is_export:  # its text is clean, and its dates mean just what they say
            content = Content(*(next(iter(each), "") for each in (article.titles, article.texts)))
            article = replace(article, published=article.published if row.fields.get("published") else None)
            arrival = Arrival(scorer, article, content if _is_plain(content) else content_of(article))
        else:
            arrival = Arrival.of(scorer, article, row.fields)
        article_id = arrival.own_id(may_make_one=True)
        own = {column_key(name): value for name, value in row.fields.items()}
        story = story_named_in(own) if self.keep_stories else None
        restore = ExportedRow.of(row.fields).restore if story and row.is_export else None
        return Sent(article_id, arrival, story, restore)

    def _is_ours(self, collection: int) -> ColumnElement[bool]:
        return (imports.c.collection == collection) & (imports.c.fingerprint == self.fingerprint)


def _is_plain(content: Content) -> bool:
    return has_words(content.whole) and not _UNSTORABLE.search(content.whole)
