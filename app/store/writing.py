"""Takes a stream of articles into a collection in turns, each scored without the lock and written with it."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from app.errors import ConflictError, InputError
from app.scoring.engine import Engine
from app.store.arrivals import read_ahead
from app.store.collection import Collection, find_collection, lock_or_create
from app.store.database import Database
from app.store.ledger import Ledger
from app.store.neighbourhoods import Neighbourhood, neighbourhoods_of
from app.store.placement import Placement
from app.store.regrouping import Regrouping
from app.store.retention import expire_some
from app.store.turns import Outcome, Sent, Step, Turn
from app.store.views import rows_by_id
from app.stories.judge import Judge
from app.work import checkpoint

# A long list is committed in parts, so that other writers get their turn in between.
_ARTICLES_PER_TURN = 128
_CHARS_PER_TURN = 150_000
_SECONDS_PER_TURN = 0.5  # under the lock


@dataclass(frozen=True)
class Writer:
    database: Database
    engine: Engine
    clock: Callable[[], float]
    expected: Collection  # as it was when the stream began, or as it is to be created
    before_commit: Callable[[Ledger, int], None]  # is told how many steps were taken

    def write(self, steps: Iterable[Step]) -> Iterator[Outcome]:
        """Yields each step's outcome once it is durable."""
        waiting: list[Step] = []
        chars = 0
        for step in steps:
            checkpoint()
            waiting.append(step)
            chars += len(step.arrival.content.text) if isinstance(step, Sent) else 0
            if len(waiting) == _ARTICLES_PER_TURN or chars >= _CHARS_PER_TURN:
                yield from self._write_all(waiting)
                waiting, chars = [], 0
                self.database.let_others_write()
        yield from self._write_all(waiting)

    def _write_all(self, steps: list[Step]) -> Iterator[Outcome]:
        arrivals = [step.arrival for step in steps if isinstance(step, Sent)]
        if not arrivals:
            yield from (step for step in steps if isinstance(step, InputError))
            return
        read_ahead(arrivals[0].scorer, arrivals)
        while steps:
            with self.database.drafting(self.expected.name):
                outcomes = self._take_turn(steps)
            yield from outcomes
            if steps := steps[len(outcomes) :]:
                self.database.let_others_write()

    def _take_turn(self, steps: Sequence[Step]) -> list[Outcome]:
        """Commits at least one of the steps."""
        if self.expected.retention_days:
            with self._locked() as ledger:
                expire_some(ledger)
        started = time.monotonic()
        with self.database.reading() as connection:
            collection = find_collection(connection, self.expected.name) or self.expected.emptied()
            turn = Turn(connection, collection, self._judge(collection), steps, self.clock())
        affordable = max(1, int(len(steps) * _SECONDS_PER_TURN / max(time.monotonic() - started, 1e-6)))
        with self._locked() as ledger:
            collection = ledger.collection
            if turn.collection not in (collection, replace(collection, key=0)):
                # Another process has written. Drafting outside the lock again could go on for ever.
                turn = Turn(
                    ledger.connection, collection, self._judge(collection), steps[:affordable], ledger.now
                )
            outcomes = turn.commit(ledger, time.monotonic() + _SECONDS_PER_TURN)
            self.before_commit(ledger, len(outcomes))
        if not collection.auto_merge:
            return outcomes
        regrouped = [self._regroup(each) for each in neighbourhoods_of(turn.choices, turn.judge.threshold)]
        return self._as_they_are_now(outcomes, collection) if any(regrouped) else outcomes

    def _regroup(self, around: Neighbourhood) -> bool:
        with self.database.reading() as connection:
            if (collection := find_collection(connection, self.expected.name)) is None:
                return False
            draft = Regrouping(connection, collection, self._judge(collection), around)
        if draft.changes_something:
            with self._locked() as ledger:
                if (collection := ledger.collection) != draft.collection:
                    draft = Regrouping(ledger.connection, collection, self._judge(collection), around)
                draft.commit(ledger)
        return draft.changes_something

    def _as_they_are_now(self, outcomes: list[Outcome], collection: Collection) -> list[Outcome]:
        with self.database.reading() as connection:
            rows = rows_by_id(
                connection, collection.key, {x.id for x in outcomes if isinstance(x, Placement)}
            )
        return [
            Placement.of(rows[each.id], each.status, each.warnings)
            if isinstance(each, Placement) and each.id in rows
            else each
            for each in outcomes
        ]

    def _judge(self, collection: Collection) -> Judge:
        if collection.model != self.expected.model:
            raise ConflictError("model_mismatch", "the collection changed its model just now; send again")
        return collection.judge(self.engine)

    @contextmanager
    def _locked(self) -> Iterator[Ledger]:
        with self.database.writing(self.expected.name) as connection:
            ledger = Ledger(connection, lock_or_create(connection, self.expected), self.clock())
            yield ledger
            ledger.close()
