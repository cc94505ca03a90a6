"""What became of each article, by ids, so that it stands without its batch."""

from collections.abc import Sequence
from typing import NamedTuple

from app.scoring.analysis import WarningCode
from app.stories.grouping import Grouping
from app.stories.judge import Relation


class Outcome(NamedTuple):
    story: str
    relation: Relation
    representative: str
    copy_of: str | None
    match: str | None
    probability: float | None
    warnings: tuple[WarningCode, ...]


def outcomes_of(grouping: Grouping, ids: Sequence[str]) -> list[Outcome]:
    return [
        Outcome(
            member.story.name,
            member.relation,
            ids[member.story.representative],
            None if member.copy_of is None else ids[member.copy_of],
            None if member.match is None else ids[member.match],
            member.probability,
            member.warnings,
        )
        for member in grouping.members
    ]
