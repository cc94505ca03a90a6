"""What a collection answers. The routes send these as they are, so they are also the replies' schemas."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import Field

from samestory.analysis.article import WarningCode
from samestory.collection.db.state import RetentionStart
from samestory.errors import InputError
from samestory.scoring.judge import Relation
from samestory.tasks import Method

Status = Literal["created", "unchanged", "updated", "stale"]
RefusedStatus = Literal["suppressed", "expired"]
Repeats = Annotated[str | None, Field(description="The first article of its development; null for news.")]
Matched = Annotated[int | None, Field(description="With a filter, how many of its articles that finds.")]
CorrectionKind = Literal["move", "split", "merge"]


@dataclass(frozen=True)
class CollectionInfo:
    name: str
    model: str
    model_version: Annotated[str, Field(description="The version of the bundle that indexed it.")]
    method: Method
    threshold: float | None
    development_threshold: float | None
    window_hours: float | None
    retention_days: float | None
    retention_from: RetentionStart
    auto_merge: bool
    changes_days: float
    threshold_in_force: Annotated[
        float | None, Field(description="`threshold`, carried over to this model's scale.")
    ]
    articles: int
    stories: int


@dataclass(frozen=True)
class Placed:
    id: str
    status: Status
    story: str
    development: str
    repeats: Repeats
    relation: Annotated[
        Relation, Field(description="`new` is the first answer; `copy` lasts only while it is true.")
    ]
    copy_of: str | None
    match: Annotated[str | None, Field(description="The closest article of the story; null when `new`.")]
    probability: Annotated[float | None, Field(description="That the article and `match` report one event.")]


@dataclass(frozen=True)
class Placement(Placed):
    warnings: tuple[WarningCode, ...]


@dataclass(frozen=True)
class Refusal:
    """The article was not stored, and that is no fault of the caller's."""

    id: str
    status: RefusedStatus | Status  # the latter in a dry run
    warnings: tuple[WarningCode, ...] = ()


Outcome = Placement | Refusal | InputError


@dataclass(frozen=True)
class Added:
    outcomes: list[Outcome]
    model: dict[str, str]  # what decided


@dataclass(frozen=True)
class StoredArticle:
    id: str
    title: str | None
    text: str | None
    published: str | None
    url: str | None
    source: str | None
    language: str | None
    metadata: dict[str, Any] | None
    story: str
    development: str
    repeats: Repeats
    manual: Annotated[bool, Field(description="An editor moved it, or merged its story into another.")]
    relation: Relation
    copy_of: Annotated[str | None, Field(description="An article of its story that says all that it says.")]
    match: Annotated[str | None, Field(description="The article that linked it, while that is in its story.")]
    probability: float | None
    arrived: str
    updated: str | None


@dataclass(frozen=True)
class SearchMatch:
    id: str
    story: str
    development: str
    relation: Relation
    probability: float
    title: str | None
    published: str | None
    source: str | None
    url: str | None


@dataclass(frozen=True)
class Found:
    matches: list[SearchMatch]
    warnings: tuple[WarningCode, ...]
    model: dict[str, str]  # what decided


@dataclass(frozen=True)
class Counts:
    size: int
    sources: int
    originals: int


@dataclass(frozen=True)
class Lead:
    """The article whose title a card shows. With a filter, it is one that the filter finds."""

    id: str
    title: str | None
    url: str | None
    source: str | None
    published: str | None


@dataclass(frozen=True)
class Development:
    id: str
    story: str
    title: str
    lead: Lead
    matched: Matched
    adds: Annotated[list[str], Field(description="What most sets it apart from the story's earlier ones.")]
    arrived: Annotated[str, Field(description="When its first article did.")]
    first_published: str
    last_published: str
    size: int
    sources: int


@dataclass(frozen=True)
class StoredStory:
    id: str
    size: int
    representative: Annotated[str, Field(description="Its article that arrived first.")]
    updated: Annotated[str, Field(description="When it last gained or lost an article, or one was edited.")]
    revision: Annotated[
        int,
        Field(description="Rises with every change but an arrival. A move or a merge takes it in `seen`."),
    ]
    title: Annotated[str, Field(description="Of its most typical article.")]
    keywords: list[str]
    lead: Lead
    matched: Matched
    developments: Annotated[int, Field(description="How many.")]
    latest: Annotated[Development, Field(description="The newest development.")]
    first_published: Annotated[str, Field(description="Where an article has no date, its arrival counts.")]
    last_published: str
    sources: Annotated[int, Field(description="How many distinct ones.")]
    originals: Annotated[int, Field(description="How many members are no copies.")]
    languages: Annotated[list[str], Field(description="The commonest first.")]


@dataclass(frozen=True)
class StoryInRange(StoredStory):
    in_range: Annotated[Counts, Field(description="Of the members between `since` and `until`.")]


@dataclass(frozen=True)
class Moved(StoredArticle):
    """The first of the articles, as it is now."""

    articles: list[str]
    correction: Annotated[str | None, Field(description="For undoing it. A repeat gives the first one's.")]


@dataclass(frozen=True)
class Merged(StoredStory):
    correction: Annotated[str | None, Field(description="For undoing it. A repeat gives the first one's.")]


@dataclass(frozen=True)
class Undone:
    at: str
    by: str | None


@dataclass(frozen=True)
class Correction:
    id: str
    kind: CorrectionKind
    at: str
    by: str | None
    note: str | None
    undone: Undone | None
    articles: list[str]
    left: Annotated[list[str], Field(alias="from", description="The stories that they left.")]
    to: str
    from_developments: list[str]
    to_developments: list[str]


@dataclass(frozen=True)
class SuggestedMerge:
    id: str
    kind: Literal["merge"]
    story: str
    into: str
    probability: Annotated[float, Field(description="That the two report one event.")]


@dataclass(frozen=True)
class SuggestedSplit:
    id: str
    kind: Literal["split"]
    story: str
    articles: list[str]
    probability: Annotated[float, Field(description="That these report another event than the rest.")]


@dataclass(frozen=True)
class Suggestions:
    items: list[SuggestedMerge | SuggestedSplit]
    next_cursor: str | None
    unreviewed: Annotated[
        int, Field(description="Changed stories that there was no time for. Ask again for those.")
    ]


@dataclass(frozen=True)
class Suppression:
    id: str
    at: Annotated[str | None, Field(description="null for one of a release that did not note it.")]


@dataclass(frozen=True)
class ArticleChanged:
    kind: Literal["article"]
    id: str
    deleted: Literal[False]
    story: str
    development: str
    repeats: Repeats
    relation: Relation
    copy_of: str | None


@dataclass(frozen=True)
class ArticleDeleted:
    kind: Literal["article"]
    id: str
    deleted: Literal[True]


@dataclass(frozen=True)
class StoryChanged:
    kind: Literal["story"]
    id: str
    ended: Literal[False]
    representative: str


@dataclass(frozen=True)
class StoryEnded:
    kind: Literal["story"]
    id: str
    ended: Literal[True]
    merged_into: str | None


ChangeItem = ArticleChanged | ArticleDeleted | StoryChanged | StoryEnded


@dataclass(frozen=True)
class Changes:
    items: list[ChangeItem]
    next_cursor: str
    more: bool
    articles: dict[str, StoredArticle]  # if they were asked for: those of the items, as they are now


@dataclass(frozen=True)
class Watch:
    name: str
    q: str | None
    source: str | None
    language: str | None
    min_sources: int
    since: Annotated[str, Field(description="It alerts on the articles that arrived from then on.")]


@dataclass(frozen=True)
class Alert:
    id: str
    at: str
    article: Annotated[StoredArticle, Field(description="The one that set it off, as it is now.")]
    development: Development
    follows: Annotated[str | None, Field(description="The watch's previous alert on that story.")]
    cursor: Annotated[str, Field(description="For reading on after this alert.")]


@dataclass(frozen=True)
class Alerts:
    items: list[Alert]
    next_cursor: Annotated[str, Field(description="Never null: come back with it.")]
    more: bool


@dataclass(frozen=True)
class Link:
    title: str
    url: str | None
    source: str | None


@dataclass(frozen=True)
class Entry(Link):
    """Of a feed. Its id and time stay as they are when its development grows."""

    id: UUID
    at: float
    text: str
    story: str
    others: list[Link]  # one for each of the other sources
