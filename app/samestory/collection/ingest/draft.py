"""One commit's worth of a list of articles. It is drafted on a snapshot, so that scoring needs no lock."""

import time
from collections.abc import Iterable, Mapping

from sqlalchemy import Connection

from samestory.collection.db.ledger import Ledger
from samestory.collection.db.schema import AnyRow
from samestory.collection.db.state import State
from samestory.collection.editing.retention import has_expired
from samestory.collection.editing.takedowns import Takedowns, Traces
from samestory.collection.ingest.deliveries import Sent, Step
from samestory.collection.ingest.identity import Identities
from samestory.collection.ingest.placing import Placing
from samestory.collection.ingest.resends import Resend, Written, foreseen_status, revises
from samestory.collection.reading.views import PLACED, placement_of, rows_by_id
from samestory.collection.results import Outcome, Refusal, Status
from samestory.errors import InputError
from samestory.records.addresses import article_address
from samestory.scoring.judge import Judge


class Draft:
    """The first few steps. It ends before a new article that follows an edit, which could affect it."""

    def __init__(
        self,
        connection: Connection,
        collection: State,
        judge: Judge,
        steps: Iterable[Step],
        now: float,
        is_dry: bool = False,
    ) -> None:
        """A dry one takes all the steps and places none. It can only foresee."""
        self.collection = collection
        self.judge = judge
        self._steps = list(steps)
        sent = [step for step in self._steps if isinstance(step, Sent)]
        self._identities = Identities(connection, collection, judge, sent)
        self._rows = self._identities.rows
        takedowns = Takedowns(connection, collection.key)
        self._takedowns = takedowns if takedowns.exist() else None
        self._new: dict[str, Sent] = {}
        self._outcomes: dict[Sent, Written | Refusal | InputError] = {}
        self._outdated: set[Sent] = set()
        self._sort_out(now, is_dry)
        self._placing = (
            Placing(connection, collection, judge, list(self._new.values()), now)
            if self._new and not is_dry
            else None
        )

    def commit(self, ledger: Ledger, deadline: float) -> list[Outcome]:
        """The collection must be as it was drafted on. Edits and restored rows stop at the deadline."""
        if self._placing:
            for new, warnings in zip(self._new.values(), self._placing.write(ledger), strict=True):
                self._outcomes[new] = Written("created", warnings)
        taken: list[Step] = []
        for place, step in enumerate(self._steps):
            if place > self._last_new and taken and time.monotonic() > deadline:
                break
            taken.append(step)
            if isinstance(step, Sent) and step not in self._outcomes:
                self._outcomes[step] = self._apply(ledger, step)
        ledger.close()  # first, because `repeats` comes from the cards
        rows = rows_by_id(
            ledger.connection, ledger.collection.key, {x.id for x in taken if isinstance(x, Sent)}, PLACED
        )
        return [self._outcome(step, rows) if isinstance(step, Sent) else step for step in taken]

    def foresee(self) -> list[Outcome]:
        return [self._foreseen(step) if isinstance(step, Sent) else step for step in self._steps]

    def _foreseen(self, step: Sent) -> Outcome:
        if isinstance(refusal := self._outcomes.get(step), Refusal | InputError):
            return refusal
        status: Status = "created"
        if row := self._rows.get(step.id):
            status = foreseen_status(row, step.arrival, step in self._outdated)
        elif (first := self._new[step.id]) is not step:
            status = "unchanged" if first.arrival.digest == step.arrival.digest else "updated"
        return Refusal(step.id, status, () if step.claim is None else ("id_taken",))

    def _sort_out(self, now: float, is_dry: bool) -> None:
        self._last_new, follows_edit, restored = -1, False, set()
        for place, given in enumerate(self._steps):
            if isinstance(given, InputError):
                continue
            try:
                self._steps[place] = step = self._identities.identified(given)
            except InputError as error:
                self._steps[place] = error.with_traceback(None)
                continue
            arrival = step.arrival
            if self._is_taken_down(given, step):
                self._outcomes[step] = Refusal(step.id, "suppressed")
            elif self._identities.is_outdated(given, step.id):
                self._outdated.add(step)
            elif step.id in self._rows:
                follows_edit |= revises(self._rows[step.id], arrival)
            elif step.id in self._new:
                follows_edit |= arrival.described != self._new[step.id].arrival.described
            elif step.restore or step.id in restored:
                follows_edit = True
                restored.add(step.id)
                self._identities.note_new(step)
            elif arrival.fault:
                self._outcomes[step] = arrival.fault
            elif has_expired(self.collection, arrival.span(now), now):
                self._outcomes[step] = Refusal(step.id, "expired")
            elif follows_edit and not is_dry:
                del self._steps[place:]
            else:
                self._new[step.id], self._last_new = step, place
                self._identities.note_new(step)

    def _is_taken_down(self, given: Sent, step: Sent) -> bool:
        """What was stored beside the article when that was taken down stays, and may come again."""
        arrival, row = step.arrival, self._rows.get(step.id)
        if not self._takedowns or (row and not revises(row, arrival)):
            return False
        reading, ids = arrival.reading, {step.id}
        if given.may_be_renamed and not row:
            # A feed that gives all its items one id must not lose them all.
            names_no_item = given.id_is_front_page or (given.versions > 1 and given.own_address)
            ids = {*given.other_ids} if names_no_item else {given.id, *given.other_ids}
        traces = Traces.of(arrival.content, reading.address or article_address(given.id))
        if arrival.fault or reading.is_generic:
            traces = Traces(traces.address)
        if row and traces.address == row.address:
            traces = traces._replace(address=None)
        return bool(self._takedowns.refusing(ids, traces) - step.delivery.own_takedowns)

    def _outcome(self, step: Sent, rows: Mapping[str, AnyRow]) -> Outcome:
        outcome = self._outcomes[step]
        if not isinstance(outcome, Written):
            return outcome
        status, warnings = outcome
        return placement_of(
            rows[step.id], status, warnings if step.claim is None else (*warnings, "id_taken")
        )

    def _apply(self, ledger: Ledger, step: Sent) -> Written:
        row = None if self._placing and self._placing.moves_others else self._rows.pop(step.id, None)
        if row is None or revises(row, step.arrival):
            self._rows.clear()  # an edit can change other articles' marks
            row = rows_by_id(ledger.connection, ledger.collection.key, [step.id]).get(step.id)
        if row is not None:
            return Resend(ledger, self.judge, row, step.arrival).apply(step in self._outdated)
        assert step.restore
        step.restore(ledger, step)
        return Written("created", ())
