"""Puts one arriving article in its collection: a new one, a repeat, an edit, or an edit that came late."""

from dataclasses import dataclass, replace
from typing import Literal

from sqlalchemy import Connection, insert, update

from app.records.dates import Published
from app.scoring.analysis import WarningCode
from app.store.arrivals import Arrival
from app.store.collection import Collection
from app.store.index import add_postings, posting_rows, remove_postings
from app.store.matching import Match, Matcher, published_of
from app.store.membership import find_article, start_story, touch_story
from app.store.schema import AnyRow, articles
from app.stories.judge import Judge, Relation

Status = Literal["created", "unchanged", "updated", "stale"]
_INSERT = insert(articles).returning(articles.c.key)


@dataclass(frozen=True)
class Placement:
    id: str
    status: Status
    story: str
    relation: Relation
    match: str | None
    probability: float | None
    warnings: tuple[WarningCode, ...]


@dataclass(frozen=True)
class Ingestion:
    """Needs a writing transaction that holds the collection's lock."""

    connection: Connection
    collection: Collection
    judge: Judge
    now: float

    def place(self, article_id: str, arrival: Arrival) -> Placement:
        if stored := find_article(self.connection, self.collection.key, article_id):
            return self._revisit(stored, arrival)
        return self.create(article_id, arrival, self._matcher(arrival).best_story())[1]

    def create(self, article_id: str, arrival: Arrival, match: Match | None) -> tuple[int, Placement]:
        """Stores the article in the story of `match`, or in a new one. Also returns that story's key."""
        if match:
            story = match.story
            touch_story(self.connection, story, self.now)
            decision = (match.story_id, match.relation, match.id, match.probability)
            placement = Placement(article_id, "created", *decision, arrival.warnings)
        else:
            story, story_id = start_story(self.connection, self.collection.key, self.now)
            placement = Placement(article_id, "created", story_id, "new", None, None, arrival.warnings)
        span = arrival.span(self.now)
        values = _content_columns(arrival, span) | {
            "collection": self.collection.key,
            "story": story,
            "id": article_id,
            "arrived": self.now,
            "updated": arrival.updated and arrival.updated.start,
            "url": arrival.url,
            "manual": False,
            "relation": placement.relation,
            "match": placement.match,
            "probability": placement.probability,
        }
        self._index(self.connection.execute(_INSERT, values).scalar_one(), arrival, span)
        return story, placement

    def _revisit(self, stored: AnyRow, arrival: Arrival) -> Placement:
        is_edit = arrival.digest != stored.digest
        is_late = arrival.updated and stored.updated is not None and arrival.updated.end < stored.updated
        status: Status = "unchanged" if not is_edit else "stale" if is_late else "updated"
        placement = Placement(
            stored.id, status, stored.story_id, stored.relation, stored.match, stored.probability, ()
        )
        # What a resent record leaves out, it does not take away.
        arrival = arrival.dated(arrival.analysis.published or published_of(stored))
        changes = {} if is_late else self._revise(stored, arrival)
        if match := self._fresh_match(stored, arrival, status):
            placement = replace(placement, match=match.id, probability=match.probability)
            if status != "stale":
                changes |= {"match": match.id, "probability": match.probability}
        if changes:
            self.connection.execute(update(articles).where(articles.c.key == stored.key).values(changes))
        return replace(placement, warnings=arrival.warnings)

    def _revise(self, stored: AnyRow, arrival: Arrival) -> dict[str, object]:
        """Brings the index up to date, and returns the columns that must follow."""
        changes: dict[str, object] = {}
        if arrival.url and arrival.url != stored.url:
            changes["url"] = arrival.url
        if arrival.updated and (stored.updated is None or arrival.updated.start > stored.updated):
            changes["updated"] = arrival.updated.start
        if arrival.digest != stored.digest or arrival.analysis.published != published_of(stored):
            span = arrival.span(stored.arrived)
            changes |= _content_columns(arrival, span)
            remove_postings(self.connection, [stored.key])
            self._index(stored.key, arrival, span)
            touch_story(self.connection, stored.story, self.now)
        return changes

    def _fresh_match(self, stored: AnyRow, arrival: Arrival, status: Status) -> Match | None:
        """The first match stands until the text changes or the two no longer share a story."""
        if stored.match is None:
            return None
        former = find_article(self.connection, self.collection.key, stored.match)
        former_key = former.key if former and former.story == stored.story else None
        if former_key and status != "updated":
            return None
        return self._matcher(arrival).closest_member(stored.story, stored.key, former_key)

    def _matcher(self, arrival: Arrival) -> Matcher:
        return Matcher(self.connection, self.collection, self.judge, arrival, self.now)

    def _index(self, key: int, arrival: Arrival, span: Published) -> None:
        add_postings(self.connection, posting_rows(self.collection.key, key, arrival.analysis, span.start))


def _content_columns(arrival: Arrival, span: Published) -> dict[str, object]:
    return {
        "title": arrival.content.title,
        "text": arrival.content.text,
        "digest": arrival.digest,
        "dated": arrival.analysis.published is not None,
        "starts": span.start,
        "ends": span.end,
    }
