"""The requests and replies of the routes of collections."""

from typing import Annotated, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from app.api.routes.schemas import RequestBody, Threshold
from app.scoring.bundle import DEFAULT_MODEL
from app.store.collection import RetentionStart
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
    retention_days: Span = Field(None, description="null keeps articles for ever.")
    retention_from: RetentionStart = "arrival"
    auto_merge: bool = Field(False, description="Apply the suggested merges as articles arrive.")
    changes_days: float = Field(30, gt=0, le=_LONGEST_SPAN, description="How long a cursor of changes lasts.")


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
