"""Which column of a user's file plays which role."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from samestory.errors import InputError
from samestory.files import Record, read_records
from samestory.files.date_order import detect_day_first
from samestory.files.formats.cells import filled_cells, first_cell
from samestory.records.names import NAMES, OTHER_NAMES, column_key, column_keys, without_accents
from samestory.tasks import Task

SIDES = ("a", "b")
_OTHER_NAMES = {
    role: tuple(dict.fromkeys(each for name in names for each in (name, without_accents(name))))
    for role, names in OTHER_NAMES.items()
}
_ARTICLE_NAMES = {
    "id": NAMES["id"],
    "title": NAMES["title"] + _OTHER_NAMES["title"],
    "text": NAMES["text"] + _OTHER_NAMES["text"],
    "published": NAMES["published"] + _OTHER_NAMES["published"] + NAMES["updated"],
    "event": ("event", "event_id", "story", "story_id", "cluster", "cluster_id"),
    "topic": ("topic", "category"),
}
_SIDE_STEMS = {
    "id": ("id",),
    "title": ("title", "headline", *_OTHER_NAMES["title"]),
    "text": (
        *("text", "sentence", "article", "body", "content", "doc", "document", "question", ""),
        *_OTHER_NAMES["text"],
    ),
    "published": ("published", "date"),
    "event": ("event", "story"),
    "topic": ("topic", "category"),
}
_SIDE_SPELLINGS = {"a": ("{}_a", "{}1", "a_{}", "{}_left"), "b": ("{}_b", "{}2", "b_{}", "{}_right")}
ARTICLE_ROLES = tuple(_ARTICLE_NAMES)
USUAL_NAMES: dict[str, tuple[str, ...]] = {
    **_ARTICLE_NAMES,
    **{
        f"{role}_{side}": tuple(
            name
            for stem in stems
            for form in _SIDE_SPELLINGS[side]
            if not (name := form.format(stem)).isdigit()
        )
        for role, stems in _SIDE_STEMS.items()
        for side in SIDES
    },
    "label": ("label", "is_duplicate", "duplicate", "similar", "same", "match"),
    "same_event": ("same_event", "same_story"),
    "same_topic": ("same_topic",),
    "split": ("split",),
    "development": ("development", "development_id"),
    "source": NAMES["source"] + _OTHER_NAMES["source"],
    "part": ("part",),
}


@dataclass(frozen=True)
class Columns:
    """What the user says about a file, where the usual names and spellings are not enough."""

    names: Mapping[str, str] = field(default_factory=dict)  # role to column
    task: Task = "granular"  # what a plain `label` column answers
    day_first: bool | None = None

    def __post_init__(self) -> None:
        if unknown := [role for role in self.names if role not in USUAL_NAMES]:
            raise InputError(
                "unknown_role", f"`{unknown[0]}` is not a column role; the roles are {', '.join(USUAL_NAMES)}"
            )


class Table:
    """The records of one file, read by role."""

    def __init__(self, path: Path, columns: Columns) -> None:
        self.path = path
        self.task = columns.task
        known = [*columns.names.values(), *(name for names in USUAL_NAMES.values() for name in names)]
        self.records = list(read_records(path, known))
        for record in self.records:
            if record.error:
                raise self.error("invalid_record", record.error, record.line)
        if not self.records:
            raise self.error("no_records", "there are no records")
        self._header = list(dict.fromkeys(name for record in self.records for name in record.fields))
        self.missing_names = {
            name for name in columns.names.values() if column_key(name) not in column_keys(self._header)
        }
        self._names = self._match(columns.names)
        self.day_first = self._detect_day_first() if columns.day_first is None else columns.day_first

    def has(self, *roles: str) -> bool:
        return any(role in self._names for role in roles)

    def names(self, role: str) -> tuple[str, ...]:
        return self._names.get(role, ())

    def values(self, record: Record) -> dict[str, Any]:
        """The record's filled cells by role."""
        cells = filled_cells(record.fields)
        found = ((role, first_cell(cells, names)) for role, names in self._names.items())
        return {role: value for role, value in found if value is not None}

    def error(self, code: str, cause: str, line: int | None = None) -> InputError:
        return InputError(code, f"{self.path}, line {line}: {cause}" if line else f"{self.path}: {cause}")

    def lacks(self, what: str, *roles: str) -> InputError:
        flags = " or ".join(f"--column {role}=NAME" for role in roles)
        header = ", ".join(f"`{name[:40]}`" for name in self._header[:20])
        return self.error("missing_column", f"no column for {what} among {header}; name it with {flags}")

    def _match(self, chosen: Mapping[str, str]) -> dict[str, tuple[str, ...]]:
        present = column_keys(self._header)
        # One command may read several files, so a flag applies to those that have its column.
        named = {role: (name,) for role, name in chosen.items() if column_key(name) in present}
        free = present - column_keys(name for (name,) in named.values())
        usual = {role: _among(names, free) for role, names in USUAL_NAMES.items()}
        return {role: names for role, names in usual.items() if names} | named

    def _detect_day_first(self) -> bool | None:
        names = [name for role in ("published", "published_a", "published_b") for name in self.names(role)]
        rows = ((record.line, filled_cells(record.fields)) for record in self.records if names)
        try:
            return detect_day_first(
                (line, cells.get(column_key(name))) for line, cells in rows for name in names
            )
        except InputError as error:
            raise InputError(error.code, f"{self.path}, {error.detail}") from None


def _among(names: Iterable[str], keys: frozenset[str]) -> tuple[str, ...]:
    return tuple(name for name in names if column_key(name) in keys)
