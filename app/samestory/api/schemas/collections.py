"""The settings of a collection and the filter of a watch, as requests."""

from typing import Annotated

from pydantic import ConfigDict, Field

from samestory.api.schemas.common import RequestBody, Threshold
from samestory.collection import RetentionStart, Span, WatchFilter
from samestory.tasks import AUTO_MODEL, Method


class CollectionSettings(RequestBody):
    """A setting that is left out stays as it is. A new collection has the window of 168 hours."""

    model_config = ConfigDict(allow_inf_nan=False)

    model: str = AUTO_MODEL
    method: Method = "fast"
    threshold: Threshold = None
    development_threshold: Annotated[
        float | None, Field(ge=0, le=1, description="Higher makes more articles news.")
    ] = None
    # The default is None here only so that an explicit null is kept; it is never applied.
    window_hours: Span | None = Field(
        None, description="On both sides of an article's time. null turns it off."
    )
    retention_days: Span | None = Field(None, description="null keeps articles for ever.")
    retention_from: RetentionStart = "arrival"
    auto_merge: bool = Field(
        True, description="Regroup the stories around each arrival. false moves nothing later."
    )
    changes_days: Span = Field(30, description="How long a cursor of changes lasts.")


class WatchRequest(RequestBody, WatchFilter):
    """One article must have all that is given. With nothing, every piece of news alerts."""
