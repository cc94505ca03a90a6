"""A record's columns under the names and spellings that `Article.from_record` reads."""

from collections.abc import Iterable, Mapping
from typing import Any

from app.errors import InputError
from app.files.dates import proves_day_first, standard_date
from app.files.record import Record, column_key
from app.files.tables import is_blank
from app.records.names import ID_FIELDS, TEXT_FIELDS, TITLE_FIELDS

DATE_FIELDS = ("published", "published_at", "publishedAt", "date_published", "date_publish", "date")

# Names that files use and the API does not. Each counts only when the API's own names are blank.
_OTHER_NAMES = {
    TITLE_FIELDS: ("article_title", "heading"),
    TEXT_FIELDS: ("article", "article_text", "full_text", "body_text", "short_description", "abstract"),
    ID_FIELDS: ("article_id",),
    DATE_FIELDS: (
        "pub_date", "publish_date", "published_date", "publication_date", "published_on", "timestamp",
        "datetime", "created_at", "updated",
    ),
}  # fmt: skip
ARTICLE_COLUMNS = tuple(name for usual, other in _OTHER_NAMES.items() for name in usual + other)
TITLE_COLUMNS, TEXT_COLUMNS, ID_COLUMNS, DATE_COLUMNS = (
    usual + other for usual, other in _OTHER_NAMES.items()
)

_MISSING = frozenset(
    {"na", "n/a", "nan", "nat", "null", "none", "\\n", "-", "#n/a", "#ref!", "#value!", "#name?", "#div/0!"}
)


def is_missing(value: object) -> bool:
    """Blank, or one of the words that databases, R and spreadsheets write for a blank."""
    return is_blank(value) or (
        isinstance(value, str) and len(value) < 9 and value.strip().lower() in _MISSING
    )


def article_fields(record: Record, day_first: bool | None = None) -> dict[str, Any]:
    """Raises InputError for a faulty record, and for a date that needs `day_first`."""
    if record.error:
        raise InputError("invalid_record", record.error)
    cells = filled_cells(record.fields)
    fields: dict[str, Any] = {}
    for usual, other in _OTHER_NAMES.items():
        found = {name: cells[key] for name in usual if (key := column_key(name)) in cells}
        if not found and (value := first_cell(cells, other)) is not None:
            found = {usual[0]: value}
        for name, value in found.items():
            fields[name] = standard_date(value, day_first) if usual is DATE_FIELDS else cell_text(value)
    return fields


def detect_day_first(records: Iterable[Record], columns: Iterable[str] = DATE_COLUMNS) -> bool | None:
    """Whether the file's dates put the day first; None if it does not matter.

    Raises InputError, with the line, if the dates contradict each other or leave it open.
    """
    names = tuple(columns)
    dates = [
        (record.line, value)
        for record in records
        for cells in [filled_cells(record.fields)]
        for name in names
        if isinstance(value := cells.get(column_key(name)), str)
    ]
    proofs = {proves_day_first(value): (line, value) for line, value in reversed(dates)}
    if True in proofs and False in proofs:
        raise InputError(
            "ambiguous_date",
            "line {}: the date {} has its day first, but on line {} the date {} has its month first; "
            "write them one way".format(*proofs[True], *proofs[False]),
        )
    if True in proofs or False in proofs:
        return True in proofs
    for line, value in dates:
        try:
            standard_date(value)
        except InputError as error:
            raise InputError(error.code, f"line {line}: {error.detail}") from None
    return None


def filled_cells(fields: Mapping[str, Any]) -> dict[str, Any]:
    """The values that are not missing, by `column_key`."""
    return {
        column_key(name): value for name, value in reversed(list(fields.items())) if not is_missing(value)
    }


def first_cell(cells: Mapping[str, Any], names: Iterable[str]) -> Any:
    return next((cells[key] for key in map(column_key, names) if key in cells), None)


def cell_text(value: Any) -> Any:
    """Spreadsheets turn a title such as 1984 into a number, and an id such as 7 into 7.0."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, int | float) and not isinstance(value, bool):
        return str(value)
    return value.strip() if isinstance(value, str) else value
