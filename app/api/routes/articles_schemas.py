"""The requests and replies of the routes of articles."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from app.api.routes.dedup_schemas import EXAMPLE_ARTICLES, ArticleWarning, FailedArticle
from app.api.routes.schemas import ArticleRecord, ModelIdentity, RequestBody
from app.store.collection import Span
from app.store.placement import RefusedStatus, Status
from app.stories.judge import Relation


class AddRequest(RequestBody):
    articles: list[ArticleRecord] = Field(
        description="Each needs an id, and may have an `updated` time.", examples=[EXAMPLE_ARTICLES]
    )
    keep_stories: bool = Field(False, description="Articles with the same `story` are stored as one story.")
    make_ids: bool = Field(False, description="An article without an id or a URL gets one from its content.")


class SearchRequest(RequestBody):
    model_config = ConfigDict(allow_inf_nan=False)

    article: ArticleRecord
    limit: int = Field(10, ge=1, le=1000, strict=False)
    window_hours: Span | None = Field(None, description="Left out, it is the collection's. null is all time.")


class StoredArticle(BaseModel):
    id: str
    title: str | None
    text: str | None
    published: str | None
    url: str | None
    source: str | None
    language: str | None
    metadata: dict[str, Any] | None
    story: str
    manual: bool = Field(description="An editor moved it, or merged its story into another.")
    relation: Relation
    copy_of: str | None = Field(description="An article of its story that says all that it says.")
    match: str | None = Field(description="The article that linked it, while that is in its story.")
    probability: float | None
    arrived: str
    updated: str | None


class Placement(BaseModel):
    id: str
    status: Status
    story: str
    relation: Relation = Field(description="`new` is the first answer; `copy` lasts only while it is true.")
    copy_of: str | None
    match: str | None = Field(description="The closest article of the story; null when `new`.")
    probability: float | None = Field(description="That the article and `match` report one event.")
    warnings: list[ArticleWarning]


class Refusal(BaseModel):
    """The article was not stored."""

    id: str
    status: RefusedStatus
    story: None
    relation: None
    copy_of: None
    match: None
    probability: None
    warnings: list[ArticleWarning]


class AddReply(BaseModel):
    results: list[Placement | Refusal | FailedArticle]
    model: ModelIdentity


class Match(BaseModel):
    id: str
    story: str
    relation: Relation
    probability: float
    title: str | None
    published: str | None
    source: str | None
    url: str | None


class SearchReply(BaseModel):
    matches: list[Match]
    warnings: list[ArticleWarning]
    model: ModelIdentity
