"""A collection's export: its articles, the stories that they are in now, and what editors did to them."""

import json
from collections import defaultdict
from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError, field_validator

from samestory.errors import InputError
from samestory.files import Record, read_records
from samestory.records.dates import parse_published
from samestory.text.cleaning import has_words
from samestory_training.data.dataset import Document


class _Entry(BaseModel, coerce_numbers_to_str=True):
    id: str
    kind: Literal["move", "split", "merge"]
    left: str | None = Field(alias="from")
    joined: str | None = Field(alias="to")


class _Row(BaseModel, coerce_numbers_to_str=True):
    """Title and text were cleaned when they were stored, and cleaning them again could change them."""

    story: str = Field(min_length=1)
    development: str | None = None
    source: str | None = None
    title: str | None = None
    text: str | None = None
    published: str | None = None
    corrections: list[_Entry] | None = None

    @field_validator("corrections", mode="before")
    @classmethod
    def _from_cell(cls, value: object) -> object:
        """CSV and Parquet hold the list as JSON."""
        return json.loads(value or "null") if isinstance(value, str) else value


@dataclass
class Correction:
    articles: list[Document] = field(default_factory=list)
    left: set[str] = field(default_factory=set)  # stories, under the ids that they have now


@dataclass(frozen=True)
class Export:
    stories: dict[str, list[Document]]  # a document's `event` is its story
    corrections: list[Correction]  # between stories
    inner_moves: list[list[Document]]  # the articles of each move between developments of one story


def read_export(path: Path) -> Export:
    """Raises InputError."""
    stories: dict[str, list[Document]] = defaultdict(list)
    touched: list[tuple[Document, _Entry]] = []
    for place, record in enumerate(read_records(path)):
        row = _row(record, path)
        published = parse_published(row.published) if row.published else None
        document = Document(
            str(place),
            row.title or "",
            row.text or "",
            "train",
            row.story,
            None,
            published,
            row.development,
            row.source,
        )
        stories[row.story].append(document)
        touched += [(document, entry) for entry in row.corrections or ()]
    if not touched:
        raise InputError("no_corrections", f"{path} has no moves or merges, so there is nothing to learn")
    merged_into = {entry.left: entry.joined for _, entry in touched if entry.kind == "merge"}
    corrections: dict[str, Correction] = defaultdict(Correction)
    inner_moves: dict[str, list[Document]] = defaultdict(list)
    for document, entry in touched:
        if entry.left == entry.joined:
            inner_moves[entry.id].append(document)
            continue
        corrections[entry.id].articles.append(document)
        if left := _present_id(entry.left, merged_into, stories):
            corrections[entry.id].left.add(left)
    return Export(dict(stories), list(corrections.values()), list(inner_moves.values()))


def _row(record: Record, path: Path) -> _Row:
    try:
        row = _Row.model_validate(record.fields)
        if has_words(f"{row.title or ''} {row.text or ''}"):
            return row
        cause = "the article has neither a title nor a text"
    except ValidationError as error:
        first = error.errors()[0]
        cause = record.error or f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    raise InputError(
        "invalid_record", f"{path}, line {record.line}: {cause}; give a file as `samestory export` writes it"
    )


def _present_id(
    story: str | None, merged_into: Mapping[str | None, str | None], stories: Container[str]
) -> str | None:
    """None for a story that has ended without a merge."""
    seen = set()
    while story is not None and story not in stories:
        seen.add(story)
        story = None if merged_into.get(story) in seen else merged_into.get(story)
    return story
