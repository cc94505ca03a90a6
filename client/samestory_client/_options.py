"""What the methods take. Options go to the server as they are given, so those of a later release work too."""

from collections.abc import Mapping
from datetime import date
from typing import Any, Literal, Protocol, TypedDict

Record = str | Mapping[str, Any]
Id = str | int
Method = Literal["hybrid", "fast", "paper"]


class Frame(Protocol):
    """A table of pandas, Polars or Arrow."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


class Scoring(TypedDict, total=False):
    model: str
    method: Method
    threshold: float | None


class PairScoring(Scoring, total=False):
    explain: bool


class Settings(Scoring, total=False):
    development_threshold: float | None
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
    seen: Mapping[str, int]  # each story's `revision`, as the editor saw it


class Moving(Signature, total=False):
    development: str | None  # None starts one in the story. Left out, the model chooses


class Paging(TypedDict, total=False):
    page_size: int


class WatchFilter(TypedDict, total=False):
    q: str | None
    source: str | None
    language: str | None
    min_sources: int | None


class Filter(Paging, total=False):
    since: date | str | None
    until: date | str | None
    time: Literal["published", "arrived"] | None
    source: str | None
    language: str | None
    q: str | None


class StoryFilter(Filter, total=False):
    ids: str | None  # with commas between them
    min_size: int | None
    sort: Literal["size", "sources", "originals", "latest", "rising", "newest"] | None


class DevelopmentFilter(StoryFilter, total=False):
    story: str | None


class ArticleFilter(Filter, total=False):
    development: str | None
    repeats: bool | None
    story: str | None
    url: str | None
    relation: Literal["new", "copy", "same_event"] | None
