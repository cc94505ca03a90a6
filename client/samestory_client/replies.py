"""What the server answers. Times are ISO 8601 strings."""

from functools import cache
from typing import TYPE_CHECKING, Any, get_args, get_type_hints


class Reply(dict[str, Any]):
    """The JSON object as it came, with its fields as attributes too.

    A field that this client does not know is kept. A declared one that the server left out is None.
    """

    def __init__(self, fields: dict[str, Any]) -> None:
        super().__init__(fields)
        for name, kind in _nested_kinds(type(self)).items():
            if isinstance(value := self.get(name), list):
                self[name] = [kind(each) for each in value]
            elif value is not None:
                self[name] = kind(value)

    if not TYPE_CHECKING:  # so that a checker still catches a misspelt field

        def __getattr__(self, name: str) -> Any:
            if name in self or name in _fields(type(self)):
                return self.get(name)
            raise AttributeError(f"{type(self).__name__} has no field {name!r}")


_fields = cache(get_type_hints)


@cache
def _nested_kinds(kind: type) -> dict[str, type[Reply]]:
    return {
        name: part
        for name, hint in _fields(kind).items()
        for part in (hint, *get_args(hint))
        if Reply in getattr(part, "__mro__", ())
    }


class ItemError(Reply):
    code: str
    detail: str


class ItemWarning(Reply):
    code: str
    message: str
    id: str | None
    article: str | None


class Failure(Reply):
    id: str | None
    position: int
    error: ItemError


class Model(Reply):
    name: str
    method: str
    version: str


class Verdict(Reply):
    similar: bool
    probability: float
    threshold: float
    relation: str | None
    redundant: str | None
    topics: dict[str, dict[str, float]] | None
    scores: dict[str, float | None]
    evidence: dict[str, Any] | None
    warnings: list[ItemWarning]
    model: Model


class PairResult(Verdict):
    """With an `error`, the verdict's fields are None."""

    position: int
    error: ItemError | None


class Group(Reply):
    id: str
    title: str
    developments: list[dict[str, Any]]
    articles: list[str]
    representative: str
    copies: list[list[str]]
    copy_of: dict[str, str]
    links: dict[str, dict[str, Any]]


class Grouping(Reply):
    stories: list[Group]
    errors: list[Failure]
    warnings: list[ItemWarning]
    model: Model
    threshold: float


class FileContents(Reply):
    articles: list[dict[str, Any]]
    errors: list[dict[str, Any]]
    columns: dict[str, str]
    ignored_columns: list[str]
    warnings: list[ItemWarning]


class CollectionInfo(Reply):
    name: str
    model: str
    model_version: str
    method: str
    threshold: float | None
    development_threshold: float | None
    window_hours: float | None
    retention_days: float | None
    retention_from: str
    auto_merge: bool
    changes_days: float
    threshold_in_force: float | None
    articles: int
    stories: int


class Placement(Reply):
    """With an `error`, only `position` is sure to be set."""

    position: int
    id: str | None
    status: str | None
    story: str | None
    development: str | None
    repeats: str | None
    relation: str | None
    copy_of: str | None
    match: str | None
    probability: float | None
    warnings: list[ItemWarning]
    error: ItemError | None


class Article(Reply):
    id: str
    title: str | None
    text: str | None
    published: str | None
    updated: str | None
    arrived: str
    url: str | None
    source: str | None
    language: str | None
    metadata: dict[str, Any] | None
    story: str
    development: str
    repeats: str | None
    manual: bool
    relation: str
    copy_of: str | None
    match: str | None
    probability: float | None


class Counts(Reply):
    size: int
    sources: int
    originals: int


class Lead(Reply):
    id: str
    title: str | None
    url: str | None
    source: str | None
    published: str | None


class Development(Reply):
    id: str
    story: str
    title: str
    lead: Lead
    matched: int | None
    adds: list[str]
    arrived: str
    first_published: str
    last_published: str
    size: int
    sources: int


class Story(Counts):
    id: str
    title: str
    revision: int
    keywords: list[str]
    languages: list[str]
    representative: str
    first_published: str
    last_published: str
    updated: str
    lead: Lead
    matched: int | None
    developments: int
    latest: Development
    in_range: Counts | None


class Match(Reply):
    id: str
    story: str
    development: str
    relation: str
    probability: float
    title: str | None
    published: str | None
    source: str | None
    url: str | None


class SearchResult(Reply):
    matches: list[Match]
    warnings: list[ItemWarning]
    model: Model


class Moved(Article):
    """The first of the moved articles."""

    articles: list[str]
    correction: str | None


class Merged(Story):
    correction: str | None


class Suggestion(Reply):
    id: str
    kind: str
    story: str
    into: str | None
    articles: list[str] | None
    probability: float


class Suppression(Reply):
    id: str
    at: str | None


class Undoing(Reply):
    at: str
    by: str | None


class Correction(Reply):
    id: str
    kind: str
    at: str
    by: str | None
    note: str | None
    articles: list[str]
    to: str  # and ["from"], the stories that they left
    from_developments: list[str]
    to_developments: list[str]
    undone: Undoing | None


class Change(Reply):
    """Reading on from `cursor` misses nothing after this change, but may repeat some before it."""

    cursor: str | None
    kind: str
    id: str
    deleted: bool | None
    story: str | None
    development: str | None
    repeats: str | None
    relation: str | None
    copy_of: str | None
    article: Article | None
    ended: bool | None
    representative: str | None
    merged_into: str | None


class Watch(Reply):
    name: str
    q: str | None
    source: str | None
    language: str | None
    min_sources: int
    since: str


class Alert(Reply):
    """Reading on from `cursor` gives exactly the alerts after this one."""

    id: str
    at: str
    article: Article
    development: Development
    follows: str | None
    cursor: str
