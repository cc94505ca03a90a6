"""Places a list's new articles: reads what they need, asks for a plan, and later writes it."""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, bindparam, insert, update

from samestory.analysis.article import WarningCode
from samestory.collection.db import finding
from samestory.collection.db.ledger import Ledger
from samestory.collection.db.schema import articles, vectors
from samestory.collection.db.state import State
from samestory.collection.editing import membership
from samestory.collection.editing.copies import mark_again
from samestory.collection.index.lookup import Lookup
from samestory.collection.index.members import Members
from samestory.collection.index.readings import vectors_to_store
from samestory.collection.index.templates import packed
from samestory.collection.ingest.arrivals import as_members
from samestory.collection.ingest.deliveries import Sent
from samestory.collection.ingest.neighbourhoods import Neighbourhoods
from samestory.collection.ingest.rows import New, store_all
from samestory.collection.ingest.second_level import choose_developments
from samestory.scoring.judge import Judge
from samestory.stories.live.assign import assign
from samestory.stories.live.matching import Matcher, Probe
from samestory.stories.live.members import Member, Place, Plan, is_stored

_UPDATE = update(articles).where(articles.c.key == bindparam("article"))
_UPDATE_UNLESS_NEW = _UPDATE.where(articles.c.relation != "new")


class Placing:
    """Made on a snapshot. The collection must be the same when it is written."""

    def __init__(
        self,
        connection: Connection,
        collection: State,
        judge: Judge,
        new: Sequence[Sent],
        now: float,
        again: Sequence[int] = (),
    ) -> None:
        """`again` are the keys of stored articles to regroup, where there are no `new` ones."""
        self._new, self._members = new, Members(connection, collection, judge.scorer)
        with ThreadPoolExecutor(1, "embed-arrivals") as beside:  # the encoder needs no GIL
            embedding = beside.submit(vectors_to_store, judge, [each.arrival.reading for each in new])
            self._lookup = Lookup(self._members, as_members({each.id: each.arrival for each in new}, now))
            self._lookup.find_older_originals()
            self._vectors = embedding.result()
        probes = self._lookup.probes
        self._names: dict[int, str] = {}  # of the stories that the caller begins
        named = self._named(connection, collection)
        plan = assign(judge, probes, self._members, named, collection.auto_merge)
        if collection.auto_merge:
            plan = Neighbourhoods(connection, self._members, judge, plan).regrouped(probes, named)
        if again:
            plan = self._regrouped(connection, judge, self._members.read(again))
        for probe, step in zip(probes, new, strict=True):
            if step.story and step.link:
                plan.places[probe.own.key] = Place(plan.places[probe.own.key].story)
        self._plan = plan
        self._moved = self._members.read(sorted(filter(is_stored, plan.places)))
        self._developing = choose_developments(
            connection, self._members, judge, plan, dict(zip(probes, new, strict=True))
        )
        self.moves_others = bool(self._moved or plan.absorbed or any(map(is_stored, self._developing.chosen)))

    def write(self, ledger: Ledger) -> list[tuple[WarningCode, ...]]:
        """Returns each article's warnings."""
        probes, places = self._lookup.probes, self._plan.places
        firsts, developments = self._firsts(), self._developing.start(ledger)
        started = membership.start_stories(ledger, [self._names.get(each, "") for each in firsts])
        stories = {planned: key for planned, (key, _) in zip(firsts, started, strict=True)}

        def answer(member: Member) -> dict[str, Any]:
            place = places[member.key]
            if firsts.get(place.story) == member.key:
                return {"relation": "new", "match": None, "probability": None}
            relation = "copy" if place.copy_of else "same_event"
            return {
                "relation": relation,
                "match": place.match and place.match.id,
                "probability": place.probability,
            }

        rows = []
        for step, probe in zip(self._new, probes, strict=True):
            arrival, story = step.arrival, places[probe.own.key].story
            if probe.own.reading.templates:
                arrival = replace(arrival, templates=probe.own.reading.templates)
            columns: dict[str, object] = {
                "id": step.id,
                "claim": step.claim,
                "story": stories.get(story, story),
            }
            columns |= {"development": developments[probe.own.key]}
            columns |= {"standing": "given" if step.story else None, **answer(probe.own)}
            if step.story and (link := step.link):
                relation = "copy" if link.copy_of else "same_event" if link.match else "new"
                columns |= {"relation": relation, "match": link.match, "probability": link.probability}
            rows.append(New(arrival, self._lookup.terms[probe], columns))
        keys = store_all(ledger, rows) if rows else []
        self._write_details(ledger, dict(zip((probe.own.key for probe in probes), keys, strict=True)))
        for step, key in zip(self._new, keys, strict=True):
            if step.story and step.link and step.link.copy_of:  # checked, and not believed
                cover = finding.find_article(ledger.connection, ledger.collection.key, step.link.copy_of)
                mark_again(ledger, [key], cover.key if cover else None)
        for story, survivor in self._plan.absorbed.items():
            if is_stored(story):
                membership.merge_stories(ledger, story, survivor)
            elif story in self._names:
                membership.restore_former_ids(ledger, stories.get(survivor, survivor), [self._names[story]])
        for member in self._moved:
            values = answer(member) | {"article": member.key}
            if values["relation"] == "new":
                ledger.connection.execute(_UPDATE, values | {"copy_of": None})
            elif values["match"]:  # an answer of `new` that the caller has been given stands
                ledger.connection.execute(_UPDATE_UNLESS_NEW, values)
        moving: dict[tuple[int, int], list[Member]] = defaultdict(list)
        for member in self._members.read(filter(is_stored, developments)):
            place = places.get(member.key)
            story = place.story if place else self._plan.absorbed.get(member.story, member.story)
            if place or developments[member.key] != member.development:
                moving[stories.get(story, story), developments[member.key]].append(member)
        for (story, development), members in moving.items():
            membership.move_with_copies(ledger, members, story, development)
        return [probe.own.reading.warnings for probe in probes]

    def _regrouped(self, connection: Connection, judge: Judge, stored: Sequence[Member]) -> Plan:
        originals = [each for each in stored if not each.copy_of]
        probes = Lookup(self._members, originals).probes
        Matcher(judge).links(probes)
        present = Plan({each.key: Place(each.story) for each in originals})
        plan = Neighbourhoods(connection, self._members, judge, present).regrouped(probes, ())
        for each in originals:
            if plan.places[each.key].story == plan.absorbed.get(each.story, each.story):
                del plan.places[each.key]
        return plan

    def _named(self, connection: Connection, collection: State) -> dict[Probe, int]:
        names = {x: sent.story for x, sent in zip(self._lookup.probes, self._new, strict=True) if sent.story}
        found = finding.find_stories(connection, collection.key, set(names.values()))
        for probe, name in names.items():
            if name not in found:
                found[name], self._names[probe.own.key] = (probe.own.key, name), name
        return {probe: found[name][0] for probe, name in names.items()}

    def _firsts(self) -> dict[int, int]:
        """For each story that begins, its first article: its founder, else the earliest that is no copy."""
        firsts: dict[int, int] = {}
        for key, place in sorted(self._plan.places.items(), key=lambda x: (bool(x[1].copy_of), x[0])):
            if not is_stored(place.story) and (place.story not in firsts or place.story == key):
                firsts[place.story] = key
        return dict(sorted(firsts.items(), key=lambda each: each[1]))

    def _write_details(self, ledger: Ledger, stored_as: dict[int, int]) -> None:
        covers = {stored_as[key]: x for key in stored_as if (x := self._plan.places[key].copy_of)}
        made = zip(stored_as.values(), self._vectors, strict=True)
        for statement, values in (
            (_UPDATE, [{"article": key, "copy_of": stored_as.get(x, x)} for key, x in covers.items()]),
            (
                _UPDATE,
                [{"article": x.key, "templates": packed(x.reading.templates)} for x in self._lookup.taught],
            ),
            (insert(vectors), [{"article": key, "vector": vector} for key, vector in made if vector]),
        ):
            if values:
                ledger.connection.execute(statement, values)
