"""What the methods take. Options go to the server as they are given, so those of a later release work too."""

from collections.abc import Mapping
from datetime import date
from typing import Any, Literal, TypedDict

Record = str | Mapping[str, Any]
Id = str | int
Method = Literal["hybrid", "fast", "paper"]


class Scoring(TypedDict, total=False):
    model: str
    method: Method
    threshold: float | None


class PairScoring(Scoring, total=False):
    explain: bool


class Settings(Scoring, total=False):
    window_hours: float | None
    retention_days: float | None
    retention_from: Literal["arrival", "published"]
    auto_merge: bool
    changes_days: float


class Search(TypedDict, total=False):
    limit: int
    window_hours: float | None


class Signature(TypedDict, total=False):
    by: str
    note: str


class Paging(TypedDict, total=False):
    page_size: int


class Filter(Paging, total=False):
    since: date | str | None
    until: date | str | None
    time: Literal["published", "arrived"] | None
    source: str | None
    language: str | None
    q: str | None


class StoryFilter(Filter, total=False):
    min_size: int | None
    sort: Literal["size", "sources", "originals", "latest", "rising"] | None


class ArticleFilter(Filter, total=False):
    story: str | None
    url: str | None
    relation: Literal["new", "copy", "same_event"] | None
