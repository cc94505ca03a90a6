"""Finds an article's matches as an arrival would, and stores nothing."""

from dataclasses import replace

from sqlalchemy import Connection

from samestory.collection.db.state import State
from samestory.collection.index.lookup import Lookup
from samestory.collection.index.members import Members
from samestory.collection.index.templates import stored_wording
from samestory.collection.ingest.arrivals import Arrival, as_members
from samestory.collection.reading.views import article_rows, article_view
from samestory.collection.results import Found, SearchMatch
from samestory.copies import covers
from samestory.records.article import Article
from samestory.scoring.judge import Judge
from samestory.scoring.reading import deciding
from samestory.stories.live import matching
from samestory.text.content import content_of

_SPARE_CANDIDATES = 22


def search(
    connection: Connection, collection: State, judge: Judge, article: Article, limit: int, now: float
) -> Found:
    arrival = Arrival(judge.scorer, article, content_of(article))

    def links_within(window_hours: float | None) -> list[matching.Match]:
        members = Members(connection, replace(collection, window_hours=window_hours), judge.scorer)
        probes = Lookup(members, as_members({"": arrival}, now), limit + _SPARE_CANDIDATES).probes
        return matching.Matcher(judge).links(probes)[0][:limit]

    links, warnings = links_within(collection.window_hours), arrival.reading.warnings
    if not links and article.published is None and collection.window_hours is not None and links_within(None):
        warnings += ("outside_window",)
    stored = {row.key: article_view(row) for row in article_rows(connection, [x.member.key for x in links])}
    wording, matches = arrival.reading.wording(), []
    for link in links:
        found = stored[link.member.key]
        matches.append(
            SearchMatch(
                **{
                    name: getattr(found, name)
                    for name in ("id", "story", "development", "title", "published", "source", "url")
                },
                relation="copy"
                if covers(stored_wording(connection, link.member.key), wording)
                else "same_event",
                probability=link.probability,
            )
        )
    model = deciding(judge.scorer, [arrival.reading]).identity(judge.method)
    return Found(sorted(matches, key=lambda match: match.relation != "copy"), warnings, model)
