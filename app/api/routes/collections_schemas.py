"""The requests and replies of the routes of collections."""

from typing import Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from app.api.routes.schemas import RequestBody, Threshold
from app.scoring.bundle import DEFAULT_MODEL
from app.store.collection import RetentionStart, Span
from app.tasks import Method

Item = TypeVar("Item")


class CollectionSettings(RequestBody):
    """A setting that is left out stays as it is. A new collection has the window of 168 hours."""

    model_config = ConfigDict(allow_inf_nan=False)

    model: str = DEFAULT_MODEL
    method: Method = "fast"
    threshold: Threshold = None
    # The default is None here only so that an explicit null is kept; it is never applied.
    window_hours: Span | None = Field(
        None, description="On both sides of an article's time. null turns it off."
    )
    retention_days: Span | None = Field(None, description="null keeps articles for ever.")
    retention_from: RetentionStart = "arrival"
    auto_merge: bool = Field(False, description="Merge and regroup the stories around each arrival.")
    changes_days: Span = Field(30, description="How long a cursor of changes lasts.")


class Collection(BaseModel):
    name: str
    model: str
    model_version: str = Field(description="The version of the bundle that indexed it.")
    method: Method
    threshold: float | None
    window_hours: float | None
    retention_days: float | None
    retention_from: RetentionStart
    auto_merge: bool
    changes_days: float
    threshold_in_force: float | None = Field(description="`threshold`, carried over to this model's scale.")
    articles: int
    stories: int


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    next_cursor: str | None = Field(description="null on the last page, and only there.")
