"""The route that reads a file's articles."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response

from samestory.api.schemas.files import FileReply
from samestory.api.transport.exchange import respond_to_bytes
from samestory.api.transport.problems import problems
from samestory.api.transport.service import require_key, service_of
from samestory.errors import InputError
from samestory.files import Row, read_articles
from samestory.files.reader import unpacked_size
from samestory.files.source import Limits, Source
from samestory.records.warnings import RECORD_WARNINGS
from samestory.text.content import content_of

router = APIRouter(
    tags=["files"], dependencies=[Depends(require_key)], responses=problems(401, 413, 422, 429, 503)
)

_BODY = {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}
_Column = Annotated[str | None, Query(max_length=1000, description="Names this field's column by hand.")]


@router.post("/files", response_model=FileReply, openapi_extra={"requestBody": _BODY})
async def read_file(
    request: Request,
    name: Annotated[str, Query(max_length=1000, description="What messages call the file.")] = "the file",
    title: _Column = None,
    text: _Column = None,
    id: _Column = None,
    published: _Column = None,
    source: _Column = None,
    url: _Column = None,
    day_first: Annotated[bool | None, Query(description="How to read a date such as 01/02/2024.")] = None,
    encoding: Annotated[str | None, Query(max_length=40, description="Such as cp1250.")] = None,
    any_header: Annotated[
        bool, Query(description="Reads a table with no known column, for a look at it.")
    ] = False,
    start: Annotated[int | None, Query(ge=0, description="Reads a long file in parts, from 0.")] = None,
) -> Response:
    """Read the body as `samestory dedup` would read that file. Nothing is stored."""
    settings = service_of(request).settings
    given = {"title": title, "text": text, "id": id, "published": published, "source": source, "url": url}
    named = {field: column for field, column in given.items() if column}
    limits = Limits.of_upload(settings.max_body_bytes, settings.max_json_values)
    is_form = request.headers.get("content-type", "").startswith("multipart/")
    called = " ".join(name.split()) or "the file"

    def unpacked(body: bytearray) -> int:
        return unpacked_size(Source(called, bytes(body)), settings.max_body_bytes)

    def work(body: bytearray) -> dict[str, Any]:
        if is_form:
            raise InputError("unknown_format", "send the file's bytes as the body, not as a form")
        notes: list[str] = []
        file = Source(called, bytes(body), limits, notes=notes.append, takes_any_header=any_header)
        with read_articles(
            [file], named, day_first=day_first, encoding=encoding, max_chars=settings.max_article_chars
        ) as reading:
            rows, next_start = _part(reading, start, settings.max_articles)
        articles, errors, warnings = _described(rows)
        return {
            "articles": articles,
            "errors": errors,
            "columns": {field: columns[0] for field, columns in reading.columns.taken.items()},
            "ignored_columns": reading.columns.ignored,
            "warnings": [{"line": None, "code": "file_note", "message": note} for note in notes] + warnings,
            "next_start": next_start,
        }

    return await respond_to_bytes(request, work, unpacked)


def _part(rows: Iterable[Row], start: int | None, limit: int) -> tuple[dict[int, Row], int | None]:
    """Rows by position, and where the next part starts."""
    part: dict[int, Row] = {}
    for position, row in enumerate(rows):
        if len(part) == limit:
            if start is not None:
                return part, position
            raise InputError(
                "too_many_articles",
                f"the file has more rows than the limit of {limit:,}; `samestory dedup` takes any number",
            )
        if position >= (start or 0):
            part[position] = row
    return part, None


def _described(rows: Mapping[int, Row]) -> tuple[list[object], list[object], list[object]]:
    articles: list[object] = []
    errors: list[object] = []
    warnings: list[object] = []
    for position, row in rows.items():
        origin = {"line": row.line, "position": position, "record": row.fields}
        try:
            articles.append(_article(row) | origin)
        except InputError as error:
            errors.append({"id": row.article and row.article.id, "error": error.as_dict()} | origin)
        else:
            codes = row.article_or_raise().warnings
            warnings += ({"line": row.line, "code": code, "message": RECORD_WARNINGS[code]} for code in codes)
    return articles, errors, warnings


def _article(row: Row) -> dict[str, object]:
    article = row.article_or_raise()
    content = content_of(article)
    return {
        "id": article.id,
        "guid": article.id if article.id_is_guid else None,
        "title": content.title,
        "text": content.text,
        "published": article.published and article.published.isoformat(),
        "updated": article.updated and article.updated.isoformat(),
        "url": article.url,
        "source": article.source,
        "language": article.language,
        "metadata": article.metadata,
    }
