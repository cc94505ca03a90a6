"""The requests and replies of the routes of articles."""

from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict, Field

from samestory.api.schemas.common import ArticleRecord, ModelIdentity, RequestBody
from samestory.api.schemas.dedup import EXAMPLE_ARTICLES, ArticleWarning, FailedArticle
from samestory.collection import Span
from samestory.collection.results import Placed, RefusedStatus, SearchMatch, Status


class AddRequest(RequestBody):
    articles: list[ArticleRecord] = Field(
        description="Each needs an id, and may have an `updated` time.", examples=[EXAMPLE_ARTICLES]
    )
    keep_stories: bool = Field(False, description="Articles with the same `story` are stored as one story.")
    keep_links: bool = Field(
        False, description="With `keep_stories`, so are its `copy_of`, `match` and `probability`."
    )
    dry_run: bool = Field(False, description="Gives each article's id and status, and stores nothing.")
    make_ids: bool = Field(False, description="An article without an id or a URL gets one from its content.")
    replace: bool = Field(False, description="An article replaces whatever is stored under its id.")
    from_file: bool = Field(False, description="The ids are a file's, so one that is taken gets another.")


class SearchRequest(RequestBody):
    model_config = ConfigDict(allow_inf_nan=False)

    article: ArticleRecord
    limit: int = Field(10, ge=1, le=1000, strict=False)
    window_hours: Span | None = Field(None, description="Left out, it is the collection's. null is all time.")


@dataclass(frozen=True)
class Placement(Placed):
    warnings: list[ArticleWarning]


class Refusal(BaseModel):
    """The article was not stored."""

    id: str
    status: RefusedStatus | Status
    story: None
    development: None
    repeats: None
    relation: None
    copy_of: None
    match: None
    probability: None
    warnings: list[ArticleWarning]


class AddReply(BaseModel):
    results: list[Placement | Refusal | FailedArticle]
    model: ModelIdentity


class SearchReply(BaseModel):
    matches: list[SearchMatch]
    warnings: list[ArticleWarning]
    model: ModelIdentity
