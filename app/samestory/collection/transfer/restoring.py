"""Stores a row of an export as it was, with its story, marks and corrections. Nothing is scored."""

import json
from collections.abc import Mapping
from typing import Any, Self

from pydantic import AwareDatetime, BaseModel, Json, ValidationError
from sqlalchemy import insert, select, update

from samestory.collection.db import finding
from samestory.collection.db.ledger import Ledger
from samestory.collection.db.schema import alerts, corrected, corrections, suggestions
from samestory.collection.db.state import insert_new
from samestory.collection.editing import membership
from samestory.collection.editing.copies import mark_again
from samestory.collection.editing.suggestions import id_for
from samestory.collection.index.postings import IndexTerms
from samestory.collection.ingest.deliveries import Sent
from samestory.collection.ingest.rows import New, store_all
from samestory.collection.reading.alerts import find_watch
from samestory.collection.transfer.exporting import ExportedCorrection, Storable, Stored
from samestory.errors import InputError
from samestory.scoring.bundles.manifest import Share
from samestory.scoring.judge import Relation


class ExportedExtras(BaseModel):
    """What is read of an export even when its stories are not kept."""

    stored: Json[Stored] | Stored = Stored()

    @classmethod
    def of(cls, fields: Mapping[str, Any]) -> Self:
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


class ExportedRow(ExportedExtras):
    """Beside the fields that any record has."""

    manual: bool
    relation: Relation
    copy_of: Storable | None = None
    match: Storable | None = None
    probability: Share | None = None
    arrived: AwareDatetime
    corrections: list[ExportedCorrection] = []

    def restore(self, ledger: Ledger, sent: Sent) -> None:
        """For an article that the collection neither has nor suppresses."""
        stored = self.stored
        connection, collection = ledger.connection, ledger.collection.key
        article_id, arrival, story_id = sent.id, sent.arrival, sent.story or ""
        story = (
            finding.find_story(connection, collection, story_id)
            or membership.start_story(ledger, story_id)[0]
        )
        span = arrival.span(self.arrived.timestamp())
        match, probability = stored.lost_match or (self.match, self.probability)
        development = self._development(ledger, story, sent)
        ledger.restored(development)
        columns = {
            "id": article_id,
            "claim": sent.claim or stored.claim,
            "story": story,
            "development": development,
            "arrived": self.arrived.timestamp(),
            "starts": span.start,
            "ends": span.end,
            "joined": 0 if stored.vouched or self.manual else ledger.next_change,
            "manual": self.manual,
            "relation": stored.first_relation or self.relation,
            "match": match,
            "probability": probability,
            "standing": stored.standing,
            "language": arrival.article.language,
            "sent": bytes.fromhex(stored.sent) if stored.sent else None,
            "templates": bytes.fromhex(stored.templates) if stored.templates else None,
        }
        [key] = store_all(ledger, [New(arrival, IndexTerms.of(arrival.reading), columns)])
        self._restore_marks(ledger, key)
        self._restore_editors_work(ledger, key, story, story_id)
        for alert in stored.alerts:
            if watch := find_watch(connection, collection, alert.watch):
                connection.execute(insert(alerts), alert.model_dump() | {"watch": watch.key, "article": key})

    def _development(self, ledger: Ledger, story: int, sent: Sent) -> int:
        """A story of an earlier release's export is one development, until it is divided."""
        name = sent.development or sent.story or ""
        found = finding.find_development(ledger.connection, ledger.collection.key, name)
        if found and found.story == story:
            return int(found.key)
        return membership.start_developments(
            ledger, ["" if found else name], self.stored.undivided or not sent.development
        )[0]

    def _restore_marks(self, ledger: Ledger, key: int) -> None:
        """Checked and not believed, since the file may have been edited."""
        connection, collection = ledger.connection, ledger.collection.key
        if self.copy_of and (cover := finding.find_article(connection, collection, self.copy_of)):
            mark_again(ledger, [key], cover.key)
        copies = (finding.find_article(connection, collection, each) for each in self.stored.covers)
        mark_again(ledger, [copy.key for copy in copies if copy], key)

    def _restore_editors_work(self, ledger: Ledger, key: int, story: int, story_id: str) -> None:
        connection, collection = ledger.connection, ledger.collection.key
        membership.restore_former_ids(ledger, story, self.stored.former_ids)
        for other_id in self.stored.dismissed:
            if other := finding.find_story(connection, collection, other_id):
                values = {
                    "collection": collection,
                    "id": id_for(story_id, other_id),
                    "story": story,
                    "into": other,
                }
                connection.execute(
                    insert_new(connection, suggestions), values | {"probability": 0, "dismissed": True}
                )
        for entry in {each.id: each for each in (*self.corrections, *self.stored.undone)}.values():
            values = entry.model_dump(
                include={
                    "from_story",
                    "to_story",
                    "from_development",
                    "to_development",
                    "was_manual",
                    "was_standing",
                }
            )
            connection.execute(
                insert(corrected), values | {"correction": _correction_key(ledger, entry), "article": key}
            )


def _correction_key(ledger: Ledger, entry: ExportedCorrection) -> int:
    """Each of its articles brings the correction along, and the former ids of the story that it left."""
    connection, collection = ledger.connection, ledger.collection.key
    values = entry.model_dump(include={"id", "kind", "by", "note"}) | {"at": entry.at.timestamp()}
    if entry.undone:
        values |= {"undone_at": entry.undone.at.timestamp(), "undone_by": entry.undone.by}
    connection.execute(
        insert_new(connection, corrections), values | {"collection": collection, "former_ids": "{}"}
    )
    is_it = (corrections.c.collection == collection) & (corrections.c.id == entry.id)
    key, former = connection.execute(select(*corrections.c["key", "former_ids"]).where(is_it)).one()
    if entry.former_ids:
        widened = json.loads(former) | {entry.from_story: entry.former_ids}
        connection.execute(update(corrections).where(is_it).values(former_ids=json.dumps(widened)))
    return int(key)
