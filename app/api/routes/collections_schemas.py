"""The requests and replies of the collection routes."""

from typing import Annotated, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from app.api.routes.dedup_schemas import EXAMPLE_ARTICLES, ArticleWarning, FailedArticle
from app.api.routes.schemas import ArticleRecord, ModelIdentity, RequestBody, Threshold
from app.scoring.bundle import DEFAULT_MODEL
from app.store.ingestion import Status
from app.stories.judge import Relation
from app.tasks import Method

Item = TypeVar("Item")
_LONGEST_SPAN = 10_000_000  # hours or days; enough for any archive, and far from overflowing a timestamp
Span = Annotated[float | None, Field(gt=0, le=_LONGEST_SPAN)]


class CollectionSettings(RequestBody):
    """A setting that is left out stays as it is. A new collection has the window of 168 hours."""

    model_config = ConfigDict(allow_inf_nan=False)

    model: str = DEFAULT_MODEL
    method: Method = "fast"
    threshold: Threshold = None
    # The default is None here only so that an explicit null is kept; it is never applied.
    window_hours: Span = Field(None, description="On both sides of an article's time. null turns it off.")
    retention_days: Span = Field(None, description="From arrival. null keeps articles for ever.")


class AddRequest(RequestBody):
    articles: list[ArticleRecord] = Field(
        description="Each needs an id, and may have an `updated` time.", examples=[EXAMPLE_ARTICLES]
    )


class SearchRequest(RequestBody):
    article: ArticleRecord
    limit: int = Field(10, ge=1, le=1000, strict=False)


class MoveRequest(RequestBody):
    article: str | int
    story: str | None = Field(None, description="null starts a new story.")


class MergeRequest(RequestBody):
    into: str


class Collection(BaseModel):
    name: str
    model: str
    model_version: str = Field(description="The version of the bundle that indexed it.")
    method: Method
    threshold: float | None
    window_hours: float | None
    retention_days: float | None
    articles: int
    stories: int


class StoredArticle(BaseModel):
    id: str
    title: str | None
    text: str | None
    published: str | None
    url: str | None
    story: str
    manual: bool = Field(description="An editor moved it, or merged its story into another.")
    relation: Relation
    arrived: str
    updated: str | None


class StoredStory(BaseModel):
    id: str
    size: int
    representative: str = Field(description="Its article that arrived first.")
    updated: str = Field(description="When it last gained or lost an article, or one was edited.")


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    next_cursor: str | None = Field(description="null on the last page, and only there.")


class Placement(BaseModel):
    id: str
    status: Status
    story: str
    relation: Relation = Field(description="As decided on first arrival.")
    match: str | None = Field(description="The closest article of the story; null exactly when `new`.")
    probability: float | None = Field(description="That the article and `match` report one event.")
    warnings: list[ArticleWarning]


class AddReply(BaseModel):
    results: list[Placement | FailedArticle]
    model: ModelIdentity


class Match(BaseModel):
    id: str
    story: str
    relation: Relation
    probability: float


class SearchReply(BaseModel):
    matches: list[Match]
    warnings: list[ArticleWarning]
    model: ModelIdentity
