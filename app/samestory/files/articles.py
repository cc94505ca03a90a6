"""Files as articles: the one way in for commands and routes."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any, cast

from samestory.errors import InputError
from samestory.files.choice import ColumnChoice
from samestory.files.date_order import detect_day_first
from samestory.files.folders import files_in
from samestory.files.formats.cells import is_export
from samestory.files.formats.tables import listed_names
from samestory.files.reader import records_of
from samestory.files.record import Record
from samestory.files.source import Source, name_of, rereadable
from samestory.records.article import MAX_ARTICLE_CHARS, Article
from samestory.records.fields import Fields, without_envelope
from samestory.records.names import ARTICLE_KEYS, column_key, column_keys
from samestory.records.numeric_dates import has_year_last

_ROWS_TO_FIND_A_COLUMN = 1000


@dataclass(frozen=True, slots=True)
class Row:
    """Has either an article or an error."""

    file: str
    line: int
    fields: dict[str, Any]  # the user's own columns, as JSON values
    article: Article | None = None
    error: InputError | None = None

    def article_or_raise(self) -> Article:
        if self.article is None:
            raise cast(InputError, self.error)
        return self.article

    @property
    def is_export(self) -> bool:
        """From a collection's export, so its title and text are plain text already."""
        return is_export(self.fields)


@contextmanager
def read_articles(
    files: Iterable[Path | Source],
    columns: Mapping[str, str] | None = None,
    *,
    day_first: bool | None = None,
    encoding: str | None = None,
    max_chars: int = MAX_ARTICLE_CHARS,
) -> Iterator["Rows"]:
    """A path may be a folder, or `-` for standard input. `columns` names a field's column by hand.

    A faulty file raises InputError, here or when its turn comes.
    """
    _check_encoding(encoding)
    with ExitStack() as stack:
        sources: list[tuple[Source, bool]] = []
        for file in files:
            if isinstance(file, Source):
                sources.append((replace(file, encoding=encoding), False))
            elif file.is_dir():
                sources += [(Source(str(each), each, encoding=encoding), True) for each in files_in(file)]
            else:
                source = Source(name_of(file), stack.enter_context(rereadable(file)), encoding=encoding)
                with source.open():  # a misspelt last path must not come to light after hours
                    sources.append((source, False))
        yield Rows(sources, ColumnChoice(columns or {}), day_first, max_chars)


class Rows:
    """Iterates over the rows as a stream. Afterwards, `columns` tells which was taken for what."""

    def __init__(
        self,
        sources: list[tuple[Source, bool]],
        columns: ColumnChoice,
        day_first: bool | None,
        max_chars: int,
    ) -> None:
        """With each source comes whether it was only found in a folder."""
        self.columns = columns
        self._sources, self._day_first, self._max_chars = sources, day_first, max_chars
        self._expected = ARTICLE_KEYS | column_keys(columns.named.values())
        self._check_named_columns()

    def __iter__(self) -> Iterator[Row]:
        for source, is_found in self._sources:
            try:
                yield from self._rows(source)
            except InputError as error:
                if not (is_found and error.code == "no_header"):
                    raise
                source.notes(f"not reading {error.detail}")

    def _rows(self, source: Source) -> Iterator[Row]:
        day_first, is_settled = self._day_first, self._day_first is not None
        for record in records_of(source, self._expected):
            if record.error:
                yield Row(
                    source.name, record.line, record.fields, error=InputError("invalid_record", record.error)
                )
                continue
            cells, names = self.columns.cells(record)
            # Only a file with dates such as 01/02/2025 is read twice.
            if not is_settled and any(
                has_year_last(cells[name]) for name in names["published"] + names["updated"]
            ):
                day_first, is_settled = detect_day_first(self._dates(source), f"{source.name}: "), True
            fields = Fields(cells, names, day_first, self.columns.named)
            try:
                row = Row(source.name, record.line, record.fields, self._article(fields, record))
            except InputError as error:
                row = Row(source.name, record.line, record.fields, error=error.with_traceback(None))
            self.columns.count(record, fields)
            yield row

    def _article(self, fields: Fields, record: Record) -> Article:
        article = Article.from_fields(fields, self._max_chars)
        if record.feed is None:
            return article
        feed, is_guid = Article.from_record(dict(record.feed)), fields.taken.get("id") == "id"
        return _of_feed(article, feed, is_guid)

    def _quietly(self, source: Source) -> Iterator[Record]:
        yield from records_of(replace(source, notes=lambda note: None), self._expected)

    def _dates(self, source: Source) -> Iterator[tuple[int, object]]:
        for record in self._quietly(source):
            cells, names = self.columns.cells(record)
            yield from ((record.line, cells[name]) for name in names["published"] + names["updated"])

    def _check_named_columns(self) -> None:
        missing = {column_key(name): name for name in self.columns.named.values()}
        seen: dict[str, None] = {}
        for source, is_found in self._sources:
            try:
                for record in islice(self._quietly(source), _ROWS_TO_FIND_A_COLUMN * bool(missing)):
                    for name in without_envelope(record.fields):
                        missing.pop(column_key(name), None)
                        seen[name] = None
                    if not missing:
                        return
            except InputError as error:
                if not (is_found and error.code == "no_header"):
                    raise
        if missing and seen:
            names = listed_names(seen)
            raise InputError(
                "missing_column", f"no column is named `{next(iter(missing.values()))}` among {names}"
            )


def _of_feed(article: Article, feed: Article, id_is_guid: bool) -> Article:
    if feed.source and (article.source_is_host or not article.source):
        article = replace(article, source=feed.source, source_is_host=False)
    earlier = article.earlier and _of_feed(article.earlier, feed, id_is_guid)
    return replace(
        article, language=article.language or feed.language, id_is_guid=id_is_guid, earlier=earlier
    )


def _check_encoding(encoding: str | None) -> None:
    try:
        "a".encode(encoding or "utf-8")
    except (LookupError, ValueError):
        raise InputError(
            "invalid_option", "the encoding is unknown; name one such as utf-8 or cp1250"
        ) from None
