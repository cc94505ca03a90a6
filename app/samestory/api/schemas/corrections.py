"""The requests of the routes of corrections."""

from typing import Self

from pydantic import Field, model_validator

from samestory.api.schemas.common import RequestBody
from samestory.collection import Destination, Editor

STORABLE = r"^[^\x00]*$"


class _Signed(RequestBody):
    by: str | None = Field(None, max_length=200, pattern=STORABLE, description="Who made the correction.")
    note: str | None = Field(None, max_length=2000, pattern=STORABLE)
    seen: dict[str, int] | None = Field(
        None, description="The `revision` of each story as it was shown. If one has changed, nothing is done."
    )

    @property
    def editor(self) -> Editor:
        return Editor(self.by, self.note, self.seen)


class MoveRequest(_Signed):
    """Has either `article` or `articles`."""

    article: str | int | None = None
    articles: list[str | int] | None = Field(None, min_length=1, fail_fast=True)
    story: str | None = Field(None, description="null starts a new story.")
    development: str | None = Field(
        None, description="null, with a `story`, starts one there. Left out, the model chooses."
    )

    @model_validator(mode="after")
    def _names_articles_once(self) -> Self:
        if (self.article is None) == (self.articles is None):
            raise ValueError("give either `article` or `articles`")
        return self

    @property
    def destination(self) -> Destination:
        is_new = (
            "development" in self.model_fields_set and self.development is None and self.story is not None
        )
        return Destination(self.story, self.development, is_new)

    @property
    def ids(self) -> list[str]:
        return list(dict.fromkeys(map(str, self.articles or [str(self.article)])))


class MergeRequest(_Signed):
    into: str
