"""What a caller is told of each article that it sent."""

from dataclasses import dataclass
from typing import Literal

from app.scoring.analysis import WarningCode
from app.store.schema import AnyRow
from app.stories.judge import Relation

Status = Literal["created", "unchanged", "updated", "stale"]
RefusedStatus = Literal["suppressed", "expired"]


@dataclass(frozen=True)
class Placement:
    id: str
    status: Status
    story: str
    relation: Relation
    copy_of: str | None
    match: str | None
    probability: float | None
    warnings: tuple[WarningCode, ...]

    @classmethod
    def of(cls, row: AnyRow, status: Status, warnings: tuple[WarningCode, ...]) -> "Placement":
        """Of a row as `article_rows` gives it."""
        return cls(
            row.id,
            status,
            row.story_id,
            row.present_relation,
            row.cover_id,
            row.match,
            row.probability,
            warnings,
        )


@dataclass(frozen=True)
class Refusal:
    """The article was not stored, and that is no fault of the caller's."""

    id: str
    status: RefusedStatus
    story: None = None
    relation: None = None
    copy_of: None = None
    match: None = None
    probability: None = None
    warnings: tuple[WarningCode, ...] = ()
