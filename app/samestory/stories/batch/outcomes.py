"""What became of each article, by ids, so that it stands without its batch."""

from collections.abc import Sequence
from typing import NamedTuple

from samestory.analysis.article import WarningCode
from samestory.scoring.judge import Relation
from samestory.stories.batch.grouping import Grouping


class GroupedRow(NamedTuple):
    story: str
    relation: Relation
    representative: str
    copy_of: str | None
    match: str | None
    probability: float | None
    development: str
    repeats: str | None  # the first article of its development, unless it is that one
    warnings: tuple[WarningCode, ...]


def outcomes_of(grouping: Grouping, ids: Sequence[str]) -> list[GroupedRow]:
    return [
        GroupedRow(
            member.story.name,
            member.relation,
            ids[member.story.representative],
            None if member.copy_of is None else ids[member.copy_of],
            None if member.match is None else ids[member.match],
            member.probability,
            member.development.name,
            None if member.development.articles[0] == place else ids[member.development.articles[0]],
            member.warnings,
        )
        for place, member in enumerate(grouping.members)
    ]
