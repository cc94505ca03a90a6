"""The reply of the change feed."""

from dataclasses import dataclass, field

from pydantic import BaseModel, Field

from samestory.collection import results


@dataclass(frozen=True)
class _InFull:
    """With `full`, `article` is as it is now, or null if it has gone."""

    article: results.StoredArticle | None = field(default=None, kw_only=True)


@dataclass(frozen=True)
class ArticleChanged(_InFull, results.ArticleChanged):
    pass


@dataclass(frozen=True)
class ArticleDeleted(_InFull, results.ArticleDeleted):
    pass


class Changes(BaseModel):
    items: list[ArticleChanged | ArticleDeleted | results.StoryChanged | results.StoryEnded]
    next_cursor: str = Field(description="Never null: come back with it.")
    more: bool
