"""The requests and replies of the routes of changes."""

from typing import Literal

from pydantic import BaseModel, Field

from app.api.routes.articles_schemas import StoredArticle
from app.stories.judge import Relation


class _ArticleItem(BaseModel):
    kind: Literal["article"]
    id: str
    article: StoredArticle | None = Field(
        None, description="With `full`: as it is now, or null if it has gone."
    )


class ArticleChanged(_ArticleItem):
    deleted: Literal[False]
    story: str
    relation: Relation
    copy_of: str | None


class ArticleDeleted(_ArticleItem):
    deleted: Literal[True]


class StoryChanged(BaseModel):
    kind: Literal["story"]
    id: str
    ended: Literal[False]
    representative: str


class StoryEnded(BaseModel):
    kind: Literal["story"]
    id: str
    ended: Literal[True]
    merged_into: str | None


class Changes(BaseModel):
    items: list[ArticleChanged | ArticleDeleted | StoryChanged | StoryEnded]
    next_cursor: str = Field(description="Never null: come back with it.")
    more: bool
