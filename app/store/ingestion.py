"""Puts one arriving article in its collection."""

import hashlib
import re
from dataclasses import replace
from typing import Any

from sqlalchemy import insert

from app.errors import InputError
from app.store import membership
from app.store.arrivals import Arrival
from app.store.collection import NAME_PATTERN
from app.store.healing import merge_around
from app.store.ledger import Ledger
from app.store.marks import Marks
from app.store.matching import Match, Matcher
from app.store.placement import Placement, Refusal
from app.store.resends import Resend
from app.store.retention import has_expired
from app.store.rows import content_columns, field_columns, index_article
from app.store.schema import articles
from app.stories.judge import Judge, Relation
from app.text.content import content_of

_INSERT = insert(articles).returning(articles.c.key)
_COVERS_TRIED = 16


class Ingestion:
    def __init__(self, ledger: Ledger, judge: Judge) -> None:
        self.ledger = ledger
        self.judge = judge

    def place(self, article_id: str, arrival: Arrival, story: str | None = None) -> Placement | Refusal:
        """A new article goes into the story of that name, if one is given.

        Raises InputError, and has then written nothing.
        """
        connection, collection = self.ledger.connection, self.ledger.collection
        if stored := membership.find_article(connection, collection.key, article_id, whole=True):
            return Resend(self.ledger, self.judge, stored, arrival).apply()
        if membership.is_suppressed(connection, collection.key, article_id):
            return Refusal(article_id, "suppressed")
        if not arrival.content.whole:
            content_of(arrival.article)  # raises, with the cause
        if has_expired(collection, arrival.span(self.ledger.now), self.ledger.now):
            return Refusal(article_id, "expired")
        matcher = Matcher(connection, collection, self.judge, arrival, self.ledger.now)
        arrival = matcher.arrival
        matcher.share_templates()
        if story is not None:
            return self._join_named(article_id, arrival, matcher, story)
        match = matcher.best_story()
        if match is None:
            return self._begin(article_id, arrival)
        placement = self._join(article_id, arrival, matcher, match)
        if collection.auto_merge and (
            survivor := merge_around(self.ledger, self.judge, match.story, matcher.seen())
        ):
            return replace(placement, story=membership.story_id_of(connection, survivor))
        return placement

    def store(self, article_id: str, arrival: Arrival, story: int, **columns: object) -> int:
        ledger = self.ledger
        values: dict[str, Any] = {
            **content_columns(ledger, arrival, ledger.now),
            **field_columns(arrival),
            "collection": ledger.collection.key,
            "story": story,
            "id": article_id,
            "arrived": ledger.now,
            "joined": ledger.next_change,
            "manual": False,
            **columns,
        }
        key: int = ledger.connection.execute(_INSERT, values).scalar_one()
        index_article(ledger, key, arrival, values["starts"])
        ledger.changed([key], story)
        return key

    def _begin(self, article_id: str, arrival: Arrival, story_id: str | None = None) -> Placement:
        story, story_id = membership.start_story(self.ledger, story_id)
        self.store(article_id, arrival, story, relation="new")
        return Placement(article_id, "created", story_id, "new", None, None, None, arrival.reading.warnings)

    def _join(self, article_id: str, arrival: Arrival, matcher: Matcher, match: Match) -> Placement:
        likely = [match.key, *(each.key for each in matcher.seen() if each.story == match.story)]
        marks = Marks(self.ledger)
        cover = marks.cover_for(arrival.reading.wording(), match.story, likely[:_COVERS_TRIED])
        relation: Relation = "copy" if cover else "same_event"
        decision = {
            "relation": relation,
            "copy_of": cover,
            "match": match.id,
            "probability": match.probability,
        }
        self.store(article_id, arrival, match.story, **decision)
        return Placement(
            article_id,
            "created",
            match.story_id,
            relation,
            membership.article_id_of(self.ledger.connection, cover),
            match.id,
            match.probability,
            arrival.reading.warnings,
        )

    def _join_named(self, article_id: str, arrival: Arrival, matcher: Matcher, story_id: str) -> Placement:
        connection = self.ledger.connection
        story = membership.find_story(connection, self.ledger.collection.key, story_id)
        if story is None:
            return self._begin(article_id, arrival, story_id)
        if match := matcher.closest_member(story, 0, None):
            return self._join(article_id, arrival, matcher, match)
        self.store(article_id, arrival, story, relation="same_event")  # none of its members can be compared
        story_id = membership.story_id_of(connection, story)
        return Placement(
            article_id, "created", story_id, "same_event", None, None, None, arrival.reading.warnings
        )


def story_named_in(record: object) -> str | None:
    """The id for a record's own `story`: the value itself where a path can hold it. Raises InputError."""
    value = record.get("story") if isinstance(record, dict) else None
    if isinstance(value, bool) or not isinstance(value, str | int | None):
        raise InputError("invalid_story", "`story` must be a string or an integer")
    if value is None or not (name := str(value).strip()):
        return None
    return name if re.fullmatch(NAME_PATTERN, name) else hashlib.sha256(ascii(name).encode()).hexdigest()[:32]
