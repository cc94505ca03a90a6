"""samestory.dedup"""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from typing import Any, Protocol, TypeVar, get_args, get_type_hints, overload

import narwhals as nw

from samestory.analysis.article import WARNING_MESSAGES
from samestory.errors import InputError
from samestory.files.choice import ColumnChoice
from samestory.files.date_order import detect_day_first
from samestory.files.record import Record
from samestory.library.loading import check_options, scorer_of
from samestory.library.rows import ADDED, group_rows, renamed_columns, with_outcome
from samestory.library.values import json_value
from samestory.records.article import Article
from samestory.records.fields import Fields, without_envelope
from samestory.records.names import column_key, column_keys
from samestory.scoring.judge import Judge
from samestory.settings import read_settings
from samestory.stories.batch.outcomes import GroupedRow
from samestory.tasks import AUTO_MODEL, Method
from samestory.text.content import content_of

logger = logging.getLogger("samestory")
_USUAL_WARNINGS = ("title_only", "short_text")


class _HasColumns(Protocol):
    @property
    def columns(self) -> Any: ...


Frame = TypeVar("Frame", bound=_HasColumns)


@overload
def dedup(
    articles: Frame,
    *,
    columns: Mapping[str, str] | None = ...,
    day_first: bool | None = ...,
    method: Method = ...,
    model: str = ...,
    threshold: float | None = ...,
    development_threshold: float | None = ...,
) -> Frame: ...
@overload
def dedup(
    articles: Iterable[str | Mapping[str, Any]],
    *,
    columns: Mapping[str, str] | None = ...,
    day_first: bool | None = ...,
    method: Method = ...,
    model: str = ...,
    threshold: float | None = ...,
    development_threshold: float | None = ...,
) -> list[dict[str, Any]]: ...
def dedup(
    articles: Any,
    *,
    columns: Mapping[str, str] | None = None,
    day_first: bool | None = None,
    method: Method = "fast",
    model: str = AUTO_MODEL,
    threshold: float | None = None,
    development_threshold: float | None = None,
) -> Any:
    """The rows in their order, each with its `story`, `development`, `repeats` and more.

    Takes a frame of pandas, Polars or Arrow, or records or texts, and leaves them as they are.
    `columns` names a field's column by hand, as in {"title": "Heading"}. Raises SamestoryError.
    """
    check_options(method, get_args(Method), threshold=threshold, development_threshold=development_threshold)
    settings, frame = read_settings(), _as_frame(articles)
    records = list(map(_as_record, articles)) if frame is None else frame.rows(named=True)
    read = _read(records, ColumnChoice(columns or {}), day_first, settings.max_article_chars)
    with ExitStack() as stack:
        outcomes = group_rows(
            (each if isinstance(each, Article) else None for each in read),
            lambda: Judge.of(
                stack.enter_context(scorer_of(model, "granular", settings)),
                method,
                threshold,
                development_threshold,
            ),
            total=len(read),
        )
    errors = [None if isinstance(each, Article) else each.as_dict() for each in read]
    _report(outcomes, errors)
    if frame is None:
        return list(map(with_outcome, records, outcomes, errors))
    return _with_columns(frame, outcomes, errors).to_native()


def _as_frame(articles: Any) -> nw.DataFrame[Any] | None:
    try:
        table = nw.from_native(articles, pass_through=True)
    except nw.exceptions.DuplicateError:
        raise InputError("invalid_request", "two columns of the frame have the same name") from None
    if isinstance(table, nw.DataFrame):
        return table
    if isinstance(table, nw.LazyFrame):
        raise InputError("invalid_request", "the frame is lazy; collect it first")
    if isinstance(articles, str | bytes | Mapping) or not isinstance(articles, Iterable):
        raise InputError("invalid_request", "dedup takes a frame, or a list of records or texts")
    return None


def _as_record(item: Any) -> Mapping[str, Any]:
    if isinstance(item, Mapping):
        return item
    text = item.as_py() if hasattr(item, "as_py") else item  # a cell of Arrow's
    if not isinstance(text, str | bytes) and json_value(text) is not None:
        raise InputError("invalid_request", f"an article is a text or a mapping, not {type(text).__name__}")
    return {"text": text}


def _read(
    records: Sequence[Mapping[str, Any]], choice: ColumnChoice, day_first: bool | None, max_chars: int
) -> list[Article | InputError]:
    """As the rows of a file are read."""
    rows = [Record(place, json_value(record)) for place, record in enumerate(records)]
    present = column_keys({name for row in rows for name in without_envelope(row.fields)})
    for name in choice.named.values():
        if rows and column_key(name) not in present:
            raise InputError("missing_column", f"no column is named `{name}`")
    chosen = list(map(choice.cells, rows))
    if day_first is None:
        day_first = _date_order(chosen)
    read: list[Article | InputError] = []
    for cells, names in chosen:
        try:
            article = Article.from_fields(Fields(cells, names, day_first), max_chars)
            content_of(article)
            read.append(article)
        except InputError as error:
            read.append(error.with_traceback(None))
    return read


def _date_order(chosen: Sequence[tuple[Mapping[str, Any], Mapping[Any, tuple[str, ...]]]]) -> bool | None:
    try:
        return detect_day_first(
            (place, cells[name])
            for place, (cells, names) in enumerate(chosen)
            for name in names["published"] + names["updated"]
        )
    except InputError as error:  # in the words of a frame, and not of a file
        cause = error.detail.replace("line ", "row ").partition("pass --")
        raise InputError(error.code, cause[0] + "pass day_first=True or False" * bool(cause[1])) from None


def _report(outcomes: Sequence[GroupedRow | None], errors: Sequence[Mapping[str, str] | None]) -> None:
    if failed := [error["detail"] for error in errors if error]:
        if len(failed) == len(errors):
            raise InputError(
                "no_articles", f"no row is usable ({failed[0]}); name a column with columns={{'text': NAME}}"
            )
        logger.warning("%s of the rows are unusable, and have an `error`", f"{len(failed):,}")
    for code, count in Counter(code for each in outcomes if each for code in each.warnings).items():
        if code not in _USUAL_WARNINGS:
            logger.warning("for %s of the articles: %s", f"{count:,}", WARNING_MESSAGES[code])


def _with_columns(
    frame: nw.DataFrame[Any], outcomes: Sequence[GroupedRow | None], errors: Sequence[object]
) -> nw.DataFrame[Any]:
    """Types are stated, so that a column that is empty throughout has its own."""
    kinds, backend = get_type_hints(GroupedRow), frame.implementation
    added = [
        nw.new_series(
            name,
            [each and getattr(each, name) for each in outcomes],
            nw.Float64 if float in get_args(kinds[name]) else nw.String,
            backend=backend,
        )
        for name in ADDED
    ]
    if any(errors):
        added.append(nw.new_series("error", errors, backend=backend))
    return frame.rename(renamed_columns(frame.columns)).with_columns(added)
