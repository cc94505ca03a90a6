"""Stores a row of an export as it was, with its story, marks and corrections. Nothing is scored."""

import json
from collections.abc import Mapping
from typing import Any

from pydantic import AwareDatetime, BaseModel, Json, ValidationError
from sqlalchemy import insert, select, update

from app.errors import InputError
from app.scoring.manifest import Share
from app.store import membership
from app.store.collection import insert_new
from app.store.exporting import ExportedCorrection, Storable, Stored
from app.store.ingestion import Ingestion
from app.store.ledger import Ledger
from app.store.marks import Marks
from app.store.placement import Placement
from app.store.schema import corrected, corrections, suggestions, suppressed
from app.store.suggestions import id_for
from app.store.turns import Sent
from app.stories.judge import Relation


class ExportedRow(BaseModel):
    """Beside the fields that any record has."""

    manual: bool
    relation: Relation
    copy_of: Storable | None = None
    match: Storable | None = None
    probability: Share | None = None
    arrived: AwareDatetime
    corrections: list[ExportedCorrection] = []
    stored: Json[Stored] | Stored = Stored()

    @classmethod
    def of(cls, fields: Mapping[str, Any]) -> "ExportedRow":
        """Raises InputError."""
        try:
            return cls.model_validate(
                {name: value for name, value in fields.items() if value not in (None, "")}
            )
        except ValidationError as error:
            fault = error.errors()[0]
            raise InputError(
                "invalid_record", f"`{fault['loc'][0]}` is not as exported: {fault['msg']}"
            ) from None

    def restore(self, ingestion: Ingestion, sent: Sent) -> Placement:
        """For an article that the collection neither has nor suppresses."""
        ledger, stored = ingestion.ledger, self.stored
        connection, collection = ledger.connection, ledger.collection.key
        article_id, arrival, story_id = sent.id, sent.arrival, sent.story or ""
        story = (
            membership.find_story(connection, collection, story_id)
            or membership.start_story(ledger, story_id)[0]
        )
        span = arrival.span(self.arrived.timestamp())
        match, probability = stored.lost_match or (self.match, self.probability)
        key = ingestion.store(
            article_id,
            arrival,
            story,
            arrived=self.arrived.timestamp(),
            starts=span.start,
            ends=span.end,
            joined=0 if stored.vouched or self.manual else ledger.next_change,
            manual=self.manual,
            relation=stored.first_relation or self.relation,
            match=match,
            probability=probability,
            standing=stored.standing,
            language=arrival.article.language,
            sent=bytes.fromhex(stored.sent) if stored.sent else None,
            templates=bytes.fromhex(stored.templates) if stored.templates else None,
        )
        self._restore_marks(ledger, key)
        self._restore_editors_work(ledger, key, story, story_id)
        return Placement(article_id, "created", story_id, self.relation, self.copy_of, match, probability, ())

    def _restore_marks(self, ledger: Ledger, key: int) -> None:
        """Checked and not believed, since the file may have been edited."""
        connection, collection = ledger.connection, ledger.collection.key
        if self.copy_of and (cover := membership.find_article(connection, collection, self.copy_of)):
            Marks(ledger).reconsider([key], cover.key)
        copies = (membership.find_article(connection, collection, each) for each in self.stored.covers)
        Marks(ledger).reconsider([copy.key for copy in copies if copy], key)

    def _restore_editors_work(self, ledger: Ledger, key: int, story: int, story_id: str) -> None:
        connection, collection = ledger.connection, ledger.collection.key
        membership.restore_former_ids(ledger, story, self.stored.former_ids)
        for article_id in self.stored.suppressed:
            connection.execute(
                insert_new(connection, suppressed), {"collection": collection, "id": article_id}
            )
        for other_id in self.stored.dismissed:
            if other := membership.find_story(connection, collection, other_id):
                values = {
                    "collection": collection,
                    "id": id_for(story_id, other_id),
                    "story": story,
                    "into": other,
                }
                connection.execute(
                    insert_new(connection, suggestions), values | {"probability": 0, "dismissed": True}
                )
        for entry in {each.id: each for each in self.corrections}.values():
            values = entry.model_dump(include={"from_story", "to_story", "was_manual", "was_standing"})
            connection.execute(
                insert(corrected), values | {"correction": _correction_key(ledger, entry), "article": key}
            )


def _correction_key(ledger: Ledger, entry: ExportedCorrection) -> int:
    """Each of its articles brings the correction along, and the former ids of the story that it left."""
    connection, collection = ledger.connection, ledger.collection.key
    values = entry.model_dump(include={"id", "kind", "by", "note"}) | {"at": entry.at.timestamp()}
    connection.execute(
        insert_new(connection, corrections), values | {"collection": collection, "former_ids": "{}"}
    )
    is_it = (corrections.c.collection == collection) & (corrections.c.id == entry.id)
    key, former = connection.execute(select(*corrections.c["key", "former_ids"]).where(is_it)).one()
    if entry.former_ids:
        widened = json.loads(former) | {entry.from_story: entry.former_ids}
        connection.execute(update(corrections).where(is_it).values(former_ids=json.dumps(widened)))
    return int(key)
