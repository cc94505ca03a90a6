"""The articles in a table, whether one a row or two."""

import hashlib
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from samestory.errors import InputError
from samestory.files import Record
from samestory.files.formats.cells import cell_text, filled_cells, first_cell
from samestory.records.article import Article
from samestory.records.fields import Fields
from samestory.records.names import TEXT_FIELDS, TITLE_FIELDS, columns_of
from samestory.text.content import content_of
from samestory_training.data.columns import ARTICLE_ROLES, USUAL_NAMES, Table
from samestory_training.data.dataset import Document, Split
from samestory_training.data.labels import read_name, read_split, spelling_key

_LABELS = ("event", "development", "topic", "part")

log = logging.getLogger(__name__)


class DocumentReader:
    """Without a split column every document is in `train`, until `splitting` moves it."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.has_splits = table.has("split") and any("split" in table.values(row) for row in table.records)
        self._spellings: dict[tuple[str, str], str] = {}
        self._respelled: dict[str, str] = {}
        self._bad_date_lines: list[int] = []
        self._sides: dict[tuple[bytes, Split], Document] = {}

    @contextmanager
    def at(self, record: Record, subject: str = "") -> Iterator[None]:
        """Adds the file and line to an error."""
        try:
            yield
        except InputError as error:
            raise self.table.error(error.code, subject + error.detail, record.line) from None

    def articles(self) -> list[Document]:
        """One document a row."""
        if not self.table.has("title", "text"):
            raise self.table.lacks("the text", "text", "text_a")
        seen: dict[str, tuple[int, Document]] = {}
        repeats = []
        for position, record in enumerate(self.table.records):
            with self.at(record):
                document = self._article(record, position)
                line, earlier = seen.setdefault(document.id, (record.line, document))
                if earlier != document:
                    raise InputError(
                        "duplicate_id", f"line {line} has the same id for another article or label"
                    )
            if earlier is not document:
                repeats.append(record.line)
        if repeats:
            log.warning(
                "%s: %d rows repeat an earlier row and count once (the first is line %d)",
                *(self.table.path, len(repeats), repeats[0]),
            )
        self.report()
        return [document for _, document in seen.values()]

    def side(self, record: Record, values: Mapping[str, Any], side: str) -> Document:
        """One article of a pair. Equal texts are one document, whichever rows they are in."""
        own = {role: values[name] for role in ARTICLE_ROLES if (name := f"{role}_{side}") in values}
        if isinstance(nested := own.get("text"), dict) and "value" not in nested:
            del own["text"]
            cells = filled_cells(nested)
            own |= {role: cell for role in ARTICLE_ROLES if (cell := first_cell(cells, USUAL_NAMES[role]))}
        if "published" in values:
            own.setdefault("published", values["published"])
        with self.at(record):
            split = self.split(values)
        with self.at(record, f"in article {side}, "):
            fields = {role: own.get(role) for role in ("title", "text", "published")}
            article = self._parse(record.line, fields)
            key = (article.digest(), split)
            if key not in self._sides:
                self._sides[key] = self._document(article, None, own, split)
            return self._sides[key]

    def split(self, values: Mapping[str, Any]) -> Split:
        return read_split(values.get("split")) if self.has_splits else "train"

    def report(self) -> None:
        if lines := self._bad_date_lines:
            log.warning(
                "%s: %d dates cannot be read and are ignored (the first is on line %d)",
                *(self.table.path, len(lines), lines[0]),
            )
        if self._respelled:
            other, usual = next(iter(self._respelled.items()))
            log.warning(
                "%s: labels spelled nearly alike, as `%s` and `%s`, are read as one",
                self.table.path,
                usual,
                other,
            )

    def _article(self, record: Record, position: int) -> Document:
        values, cells = self.table.values(record), filled_cells(record.fields)
        fields = {role: values.get(role) for role in ("published", "source")}
        # Every candidate goes along, since the first may be blank after cleaning.
        for role, names in (("title", TITLE_FIELDS), ("text", TEXT_FIELDS)):
            candidates = (first_cell(cells, [name]) for name in self.table.names(role))
            fields |= zip(names, (cell for cell in candidates if cell is not None), strict=False)
        name = read_name(values["id"], "id") if "id" in values else f"#{position}"
        return self._document(self._parse(record.line, fields), name, values, self.split(values))

    def _parse(self, line: int, fields: dict[str, Any]) -> Article:
        cells = {name: cell_text(value) for name, value in fields.items()}
        article = Article.from_fields(Fields(cells, columns_of(cells), self.table.day_first))
        if "bad_date" in article.warnings:
            self._bad_date_lines.append(line)
        return article

    def _document(
        self, article: Article, name: str | None, values: Mapping[str, Any], split: Split
    ) -> Document:
        content = content_of(article)
        name = name or hashlib.sha256(f"{content.title}\0{content.text}".encode()).hexdigest()[:16]
        labels = {role: self._label(role, values.get(role)) for role in _LABELS}
        return Document(
            name,
            content.title,
            content.text,
            split,
            published=article.published,
            source=article.source,
            **labels,
        )

    def _label(self, role: str, value: object) -> str | None:
        if value is None or value == []:
            return None
        if role == "topic" and (isinstance(value, list) or "|" in str(value)):
            options = value if isinstance(value, list) else str(value).split("|")
            return "|".join(sorted(filter(None, {self._label(role, option) for option in options}))) or None
        name = read_name(value, role)
        usual = self._spellings.setdefault((role, spelling_key(name)), name)
        if usual != name:
            self._respelled[name] = usual
        return usual
