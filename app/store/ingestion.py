"""Writes new articles into a collection, any number of them in a few statements."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from sqlalchemy import bindparam, insert, update

from app.store import membership
from app.store.arrivals import Arrival
from app.store.choosing import Choice
from app.store.index import Terms
from app.store.ledger import Ledger
from app.store.matching import Matcher
from app.store.placement import Placement
from app.store.rows import content_columns, field_columns, index_articles
from app.store.schema import articles, vectors
from app.store.templates import packed
from app.stories.judge import Judge, Relation

_INSERT = insert(articles).returning(*articles.c["id", "key"])
_UPDATE = update(articles).where(articles.c.key == bindparam("article"))


class New(NamedTuple):
    arrival: Arrival
    terms: Terms
    columns: Mapping[str, object]  # at least `id`, `story` and `relation`


class Ingestion:
    def __init__(self, ledger: Ledger, judge: Judge) -> None:
        self.ledger = ledger
        self.judge = judge
        self._keys: dict[str, int] = {}

    def store(self, article_id: str, arrival: Arrival, story: int, **columns: object) -> int:
        """One article whose place is known. Returns its key."""
        terms = Terms.of(arrival.reading.analysis)
        return self.store_all([New(arrival, terms, {"id": article_id, "story": story, **columns})])[0]

    def store_chosen(
        self, matcher: Matcher, arrivals: Sequence[Arrival], choices: Sequence[Choice]
    ) -> list[Placement]:
        owns = [choice.probe.own for choice in choices]
        founders = [own for own in owns if own.story == own.key]
        started = membership.start_stories(self.ledger, [own.story_id for own in founders])
        stories = dict(zip((own.key for own in founders), started, strict=True))
        rows, placements = [], []
        for arrival, (probe, match, was_given) in zip(arrivals, choices, strict=True):
            own = probe.own
            story, story_id = stories.get(own.story, (own.story, own.story_id))
            relation: Relation = "new" if own.story == own.key else "copy" if own.copy_of else "same_event"
            cover = matcher.members.read([own.copy_of])[0].id if own.copy_of else None
            matched, probability = (match.member.id, match.probability) if match else (None, None)
            answer = Placement(
                own.id, "created", story_id, relation, cover, matched, probability, own.reading.warnings
            )
            placements.append(answer)
            if own.reading.templates:
                arrival = replace(arrival, templates=own.reading.templates)
            columns = {
                "id": own.id,
                "story": story,
                "relation": relation,
                "match": matched,
                "probability": probability,
                "standing": "given" if was_given else None,
            }
            rows.append(New(arrival, probe.terms, columns))
        keys = self.store_all(rows)
        stored_as = dict(zip((own.key for own in owns), keys, strict=True))
        copies = {stored_as[own.key]: own.copy_of for own in owns if own.copy_of}
        self._update([{"article": key, "copy_of": stored_as.get(x, x)} for key, x in copies.items()])
        self._update([{"article": x.key, "templates": packed(x.reading.templates)} for x in matcher.taught])
        return placements

    def store_vectors(self, by_id: Mapping[str, bytes | None]) -> None:
        """Of articles that have just been stored."""
        if rows := [
            {"article": self._keys[each], "vector": vector} for each, vector in by_id.items() if vector
        ]:
            self.ledger.connection.execute(insert(vectors), rows)

    def store_all(self, new: Sequence[New]) -> list[int]:
        """Returns their keys."""
        ledger = self.ledger
        common = {"collection": ledger.collection.key, "arrived": ledger.now, "joined": ledger.next_change}
        rows: list[dict[str, Any]] = [
            {
                **content_columns(ledger, each.arrival, ledger.now),
                **field_columns(each.arrival),
                **common,
                "manual": False,
                **each.columns,
            }
            for each in new
        ]
        self._keys = dict(ledger.connection.execute(_INSERT, rows).all())
        keys = [self._keys[row["id"]] for row in rows]
        index_articles(
            ledger,
            [(key, x.arrival, x.terms, row["starts"]) for key, x, row in zip(keys, new, rows, strict=True)],
        )
        ledger.changed(keys, *(row["story"] for row in rows))
        return keys

    def _update(self, rows: list[dict[str, Any]]) -> None:
        if rows:
            self.ledger.connection.execute(_UPDATE, rows)
