"""The reply of the route that reads a file."""

from typing import Any

from pydantic import BaseModel, Field

from samestory.api.schemas.common import FailedItem

_LINE = "Where the row starts, from 1; in a workbook or Parquet, its row."
_POSITION = "Among all the file's rows, from 0."
_RECORD = "The row under the file's own column names."


class FileArticle(BaseModel):
    """A record that `/dedup` and collections take as it is."""

    id: str | None
    guid: str | None = Field(description="The id again, if a feed chose it.")
    title: str
    text: str
    published: str | None = Field(description="ISO 8601.")
    updated: str | None
    url: str | None
    source: str | None
    language: str | None = Field(description="The row's own, in ISO 639-1.")
    metadata: dict[str, Any] | None
    line: int = Field(description=_LINE)
    position: int = Field(description=_POSITION)
    record: dict[str, Any] = Field(description=_RECORD)


class FailedRow(FailedItem):
    line: int = Field(description=_LINE)
    position: int = Field(description=_POSITION)
    record: dict[str, Any] = Field(description=_RECORD)


class FileWarning(BaseModel):
    line: int | None = Field(description="`null` for the file as a whole.")
    code: str
    message: str


class FileReply(BaseModel):
    articles: list[FileArticle]
    errors: list[FailedRow]
    columns: dict[str, str] = Field(
        description="For each field that was found, the column that most rows gave."
    )
    ignored_columns: list[str] = Field(description="Those with a value that no field came from.")
    warnings: list[FileWarning]
    next_start: int | None = Field(description="The `start` of the next part; `null` at the file's end.")
