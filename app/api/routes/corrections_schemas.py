"""The requests and replies of the routes of corrections."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, model_validator

from app.api.routes.articles_schemas import StoredArticle
from app.api.routes.collections_schemas import Page
from app.api.routes.schemas import RequestBody
from app.api.routes.stories_schemas import StoredStory
from app.store.corrections import CorrectionKind, Editor

_STORABLE = r"^[^\x00]*$"
CorrectionId = Annotated[str | None, Field(description="For undoing it. A repeat gives the first one's.")]


class _Signed(RequestBody):
    by: str | None = Field(None, max_length=200, pattern=_STORABLE, description="Who made the correction.")
    note: str | None = Field(None, max_length=2000, pattern=_STORABLE)

    @property
    def editor(self) -> Editor:
        return Editor(self.by, self.note)


class MoveRequest(_Signed):
    """Has either `article` or `articles`."""

    article: str | int | None = None
    articles: list[str | int] | None = Field(None, min_length=1, fail_fast=True)
    story: str | None = Field(None, description="null starts a new story.")

    @model_validator(mode="after")
    def _names_articles_once(self) -> Self:
        if (self.article is None) == (self.articles is None):
            raise ValueError("give either `article` or `articles`")
        return self

    @property
    def ids(self) -> list[str]:
        return list(dict.fromkeys(map(str, self.articles or [str(self.article)])))


class MergeRequest(_Signed):
    into: str


class MoveReply(StoredArticle):
    """The first of the articles, as it is now."""

    articles: list[str]
    correction: CorrectionId


class MergeReply(StoredStory):
    correction: CorrectionId


class Correction(BaseModel):
    id: str
    kind: CorrectionKind
    at: str
    by: str | None
    note: str | None
    articles: list[str]
    left: list[str] = Field(alias="from", description="The stories that they left.")
    to: str


class SuggestedMerge(BaseModel):
    id: str
    kind: Literal["merge"]
    story: str
    into: str
    probability: float = Field(description="That the two report one event.")


class SuggestedSplit(BaseModel):
    id: str
    kind: Literal["split"]
    story: str
    articles: list[str]
    probability: float = Field(description="That these report another event than the rest.")


class Suggestions(Page[SuggestedMerge | SuggestedSplit]):
    unreviewed: int = Field(description="Changed stories that there was no time for. Ask again for those.")
