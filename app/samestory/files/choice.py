"""Which of a file's columns hold which field of an article."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from samestory.errors import InputError
from samestory.files.formats.cells import cell_text, is_export, is_missing, json_in
from samestory.files.record import Record
from samestory.records.fields import Fields, is_blank, without_envelope
from samestory.records.names import NAMES, Columns, Field, Slot, column_key, columns_of

_MOST_NAMES = 200  # JSON can bring new ones with every record


def named_columns(options: Iterable[str]) -> dict[str, str]:
    """From options such as `title=Heading`. Raises InputError."""
    named = {}
    for option in options:
        field, _, name = option.partition("=")
        if not name.strip():
            raise InputError(
                "invalid_option", f"--column takes FIELD=NAME, as in title=Heading, not `{option}`"
            )
        named[field.strip().lower()] = name
    return named


class ColumnChoice:
    """Takes the columns that the user named, else the usual ones, and keeps count of what it took."""

    def __init__(self, named: Mapping[str, str]) -> None:
        if unknown := [field for field in named if field not in NAMES]:
            raise InputError(
                "invalid_option", f"`{unknown[0]}` is no field; the fields are {', '.join(NAMES)}"
            )
        self.named = {field: named[field] for field in NAMES if field in named}
        self._taken: defaultdict[Slot, Counter[str]] = defaultdict(Counter)
        self._seen: dict[str, None] = {}

    @property
    def taken(self) -> dict[Field, list[str]]:
        """The columns that each field came from so far, the most used first."""
        return {
            field: [name for name, _ in self._taken[field].most_common()]
            for field in NAMES
            if self._taken[field]
        }

    @property
    def ignored(self) -> list[str]:
        """The columns that had a value, and that no field came from."""
        return [name for name in self._seen if not any(name in names for names in self._taken.values())]

    def describe(self) -> str:
        taken = ", ".join(f"{field} from {_listed(names, ' or ')}" for field, names in self.taken.items())
        return f"columns: {taken or 'none is known'}" + f"; not read: {_listed(self.ignored, ', ')}" * bool(
            self.ignored
        )

    def cells(self, record: Record) -> tuple[dict[str, Any], Columns]:
        """The values that may be fields, as JSON would have them, and their names for each field."""
        values = without_envelope(record.fields)
        columns = self._columns(values)
        names = {name for each in columns.values() for name in each}
        if is_export(values):
            return {name: values[name] for name in names}, columns
        cells = dict(values)
        cells |= {name: None if is_missing(values[name]) else cell_text(values[name]) for name in names}
        return cells | {name: json_in(cells[name]) for name in columns["metadata"]}, columns

    def count(self, record: Record, fields: Fields) -> None:
        for field, name in fields.taken.items():
            if len(self._taken[field]) < _MOST_NAMES:
                self._taken[field][name] += 1
        for name, value in without_envelope(record.fields).items():
            if name not in self._seen and len(self._seen) < _MOST_NAMES and not is_blank(value):
                self._seen[name] = None

    def _columns(self, values: Mapping[str, Any]) -> Columns:
        columns = dict(columns_of(values))
        for field, wanted in self.named.items():
            # One command may read several files, so a name applies to those that have its column.
            if (
                names := [wanted]
                if wanted in values
                else [n for n in values if column_key(n) == column_key(wanted)]
            ):
                for other in columns.keys() - self.named.keys():
                    if {field, other} != {"id", "url"}:
                        columns[other] = tuple(name for name in columns[other] if name != names[0])
                columns[field] = (names[0],)
        return columns


def _listed(names: Iterable[str], between: str) -> str:
    return between.join(f"`{repr(name[:60])[1:-1]}`" for name in names)
