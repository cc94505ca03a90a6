"""The command line's way into `group_articles`."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.records.article import Article
from app.scoring.analysis import Analysis
from app.stories.grouping import group_articles
from app.stories.judge import Judge, Relation
from app.stories.pairs import Track


@dataclass(frozen=True)
class Story:
    representative: int
    members: dict[int, Relation]

    def relations(self) -> dict[int, Relation]:
        return self.members


def group_into_stories(
    judge: Judge, analyses: Sequence[Analysis], ids: Sequence[str], track: Track
) -> list[Story]:
    articles = [Article.of(each.content.title, each.content.text, each.published) for each in analyses]
    found = group_articles(judge, articles, ids, track)
    return [
        Story(story.representative, {each: found.members[each].relation for each in story.articles})
        for story in found.stories
    ]
