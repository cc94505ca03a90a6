"""One commit's worth of a list of articles. It is drafted on a snapshot, so that scoring needs no lock."""

import hashlib
import re
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from sqlalchemy import Connection

from app.errors import InputError
from app.store import membership
from app.store.arrivals import Arrival
from app.store.choosing import Choice, Story, choose_stories
from app.store.collection import NAME_PATTERN, Collection
from app.store.ingestion import Ingestion
from app.store.ledger import Ledger
from app.store.matching import Matcher, Probe
from app.store.placement import Placement, Refusal
from app.store.readings import vectors_to_store
from app.store.resends import Resend, revises
from app.store.retention import has_expired
from app.store.views import rows_by_id
from app.stories.judge import Judge
from app.work import checkpoint

Outcome = Placement | Refusal | InputError


@dataclass(frozen=True, eq=False)
class Sent:
    id: str
    arrival: Arrival
    story: str | None = None  # the name of the story that it goes into, if it is new
    restore: Callable[[Ingestion, "Sent"], Placement] | None = None  # stores it as it was exported


Step = Sent | InputError


class Turn:
    """The first few steps. It ends before a new article that follows an edit, which could affect it."""

    def __init__(
        self, connection: Connection, collection: Collection, judge: Judge, steps: Iterable[Step], now: float
    ) -> None:
        self.collection = collection
        self.judge = judge
        self._steps = list(steps)
        ids = {step.id for step in self._steps if isinstance(step, Sent)}
        self._rows = rows_by_id(connection, collection.key, ids)
        self._suppressed = membership.suppressed_among(connection, collection.key, ids - self._rows.keys())
        self._new: dict[str, Sent] = {}
        self._outcomes: dict[Sent, Outcome] = {}
        self.choices: list[Choice] = []
        self._sort_out(now)
        if self._new:
            arrivals = {each.id: each.arrival for each in self._new.values()}
            analyses = [each.reading.analysis for each in arrivals.values()]
            with ThreadPoolExecutor(1, "embed-arrivals") as beside:  # the encoder needs no GIL
                embedding = beside.submit(vectors_to_store, judge, analyses)
                self._matcher = Matcher.for_arrivals(connection, collection, judge, arrivals, now)
                self._vectors = embedding.result()
            self.choices = choose_stories(self._matcher, self._named(connection), collection.auto_merge)

    def commit(self, ledger: Ledger, deadline: float) -> list[Outcome]:
        """The collection must be as it was drafted on. Edits and restored rows stop at the deadline."""
        ingestion, outcomes = Ingestion(ledger, self.judge), list[Outcome]()
        if self._new:
            arrivals = [each.arrival for each in self._new.values()]
            placements = ingestion.store_chosen(self._matcher, arrivals, self.choices)
            ingestion.store_vectors(dict(zip(self._new, self._vectors, strict=True)))
            self._outcomes.update(zip(self._new.values(), placements, strict=True))
        for place, step in enumerate(self._steps):
            if place > self._last_new and outcomes and time.monotonic() > deadline:
                break
            checkpoint()
            try:
                outcomes.append(
                    self._outcomes.get(step) or self._apply(ingestion, step)
                    if isinstance(step, Sent)
                    else step
                )
            except InputError as error:
                outcomes.append(error.with_traceback(None))
        return outcomes

    def _sort_out(self, now: float) -> None:
        self._last_new, follows_edit, restored = -1, False, set()
        for place, step in enumerate(self._steps):
            if isinstance(step, InputError):
                continue
            arrival = step.arrival
            if step.id in self._rows:
                follows_edit |= revises(self._rows[step.id], arrival)
            elif step.id in self._new:
                follows_edit |= arrival.described != self._new[step.id].arrival.described
            elif step.id in self._suppressed:
                self._outcomes[step] = Refusal(step.id, "suppressed")
            elif step.restore or step.id in restored:
                follows_edit = True
                restored.add(step.id)
            elif arrival.fault:
                self._outcomes[step] = arrival.fault
            elif has_expired(self.collection, arrival.span(now), now):
                self._outcomes[step] = Refusal(step.id, "expired")
            elif follows_edit:
                del self._steps[place:]
            else:
                self._new[step.id], self._last_new = step, place

    def _named(self, connection: Connection) -> dict[Probe, Story]:
        named = {
            x: sent.story
            for x, sent in zip(self._matcher.probes, self._new.values(), strict=True)
            if sent.story
        }
        found = membership.find_stories(connection, self.collection.key, set(named.values()))
        return {x: Story(*found.setdefault(name, (x.own.key, name))) for x, name in named.items()}

    def _apply(self, ingestion: Ingestion, step: Sent) -> Placement:
        ledger = ingestion.ledger
        row = self._rows.pop(step.id, None)
        if row is None or revises(row, step.arrival):
            self._rows.clear()  # an edit can change other articles' marks
            row = rows_by_id(ledger.connection, ledger.collection.key, [step.id]).get(step.id)
        if row is not None:
            return Resend(ledger, self.judge, row, step.arrival).apply()
        assert step.restore
        return step.restore(ingestion, step)


def story_named_in(record: object) -> str | None:
    """The id for a record's own `story`: the value itself where a path can hold it. Raises InputError."""
    value = record.get("story") if isinstance(record, dict) else None
    if isinstance(value, bool) or not isinstance(value, str | int | None):
        raise InputError("invalid_story", "`story` must be a string or an integer")
    if value is None or not (name := str(value).strip()):
        return None
    return name if re.fullmatch(NAME_PATTERN, name) else hashlib.sha256(ascii(name).encode()).hexdigest()[:32]
