"""The requests and replies of the routes of stories."""

from pydantic import BaseModel, Field


class StoredStory(BaseModel):
    id: str
    size: int
    representative: str = Field(description="Its article that arrived first.")
    updated: str = Field(description="When it last gained or lost an article, or one was edited.")
    title: str = Field(description="Of its most typical article.")
    keywords: list[str]
    first_published: str = Field(description="Where an article has no date, its arrival counts.")
    last_published: str
    sources: int = Field(description="How many distinct ones.")
    originals: int = Field(description="How many members are no copies.")
    languages: list[str] = Field(description="The commonest first.")


class Counts(BaseModel):
    size: int
    sources: int
    originals: int


class ListedStory(StoredStory):
    in_range: Counts | None = Field(None, description="Only with `since` or `until`.")
