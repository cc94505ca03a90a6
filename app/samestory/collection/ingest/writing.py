"""Takes a stream of articles into a collection in turns, each scored without the lock and written with it."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise

from samestory.collection.db.ledger import Ledger
from samestory.collection.db.state import State, find_collection
from samestory.collection.editing.captioning import captioned
from samestory.collection.editing.retention import expire_some
from samestory.collection.index.readings import vectors_to_store
from samestory.collection.ingest.arrivals import read_ahead
from samestory.collection.ingest.deliveries import Sent, Step
from samestory.collection.ingest.draft import Draft
from samestory.collection.results import Outcome, Placement
from samestory.collection.store import Store
from samestory.errors import ConflictError, InputError
from samestory.scoring.judge import Judge
from samestory.scoring.reading import Reading
from samestory.work import checkpoint

# A long list is committed in parts, so that other writers get their turn in between. Each part
# regroups every story that it touches, so headlines cost twice as much in parts of a hundred.
_ARTICLES_PER_TURN = 512
_CHARS_PER_TURN = 150_000
_SECONDS_PER_TURN = 0.5  # under the lock


@dataclass(frozen=True)
class Writer:
    store: Store
    expected: State  # as it was when the stream began, or as it is to be created
    before_commit: Callable[[Ledger, int], None] = lambda ledger, steps_taken: None
    foreign: list[Reading] = field(default_factory=list)  # the first that `world` read, once there is one

    def write(self, steps: Iterable[Step]) -> Iterator[Outcome]:
        """Yields each step's outcome once it is durable."""
        brings_news = True  # a file that comes again needs no embeddings
        parts = ((part, self._read(part)) for part in _in_parts(steps))
        with ThreadPoolExecutor(1, "embed-ahead") as beside:
            for (part, read), (coming, read_next) in pairwise(chain(parts, [([], [])])):
                if read and coming and brings_news:  # into the cache, while this thread holds the GIL
                    judge = self.expected.judge(self.store.engine)
                    beside.submit(vectors_to_store, judge, [*read, *read_next])
                brings_news = False
                for outcome in self._write_all(part):
                    brings_news |= isinstance(outcome, Placement) and outcome.status == "created"
                    yield outcome
                if coming:
                    self.store.database.let_others_write()

    def _read(self, steps: Sequence[Step]) -> list[Reading]:
        """Of those that have words."""
        readings = read_ahead([step.arrival for step in steps if isinstance(step, Sent)])
        self.foreign[:] = [*self.foreign, *(each for each in readings if each.is_foreign)][:1]
        return readings

    def _write_all(self, steps: list[Step]) -> Iterator[Outcome]:
        if len(faults := [step for step in steps if isinstance(step, InputError)]) == len(steps):
            yield from faults
            return
        while steps:
            with self.store.database.drafting(self.expected.name):
                outcomes = self._take_turn(steps)
            yield from outcomes
            if steps := steps[len(outcomes) :]:
                self.store.database.let_others_write()

    def _take_turn(self, steps: Sequence[Step]) -> list[Outcome]:
        """Commits at least one of the steps."""
        if self.expected.retention_days:
            with self._locked() as ledger:
                expire_some(ledger)
        started = time.monotonic()
        with self.store.database.reading() as connection:
            collection = find_collection(connection, self.expected.name) or self.expected.emptied()
            draft = Draft(connection, collection, self._judge(collection), steps, self.store.clock())
        affordable = max(1, int(len(steps) * _SECONDS_PER_TURN / max(time.monotonic() - started, 1e-6)))
        with self._locked() as ledger:
            collection = ledger.collection
            if draft.collection not in (collection, replace(collection, key=0)):
                # Another process has written. Drafting outside the lock again could go on for ever.
                draft = Draft(
                    ledger.connection, collection, self._judge(collection), steps[:affordable], ledger.now
                )
            outcomes = draft.commit(ledger, time.monotonic() + _SECONDS_PER_TURN)
            self.before_commit(ledger, len(outcomes))
        return outcomes

    def _judge(self, collection: State) -> Judge:
        if collection.model != self.expected.model:
            raise ConflictError("model_mismatch", "the collection changed its model just now; send again")
        return collection.judge(self.store.engine)

    @contextmanager
    def _locked(self) -> Iterator[Ledger]:
        with captioned(self.store, self.expected.name, self.expected) as ledger:
            yield ledger


def _in_parts(steps: Iterable[Step]) -> Iterator[list[Step]]:
    part: list[Step] = []
    chars = 0
    for step in steps:
        checkpoint()
        part.append(step)
        chars += len(step.arrival.content.text) if isinstance(step, Sent) else 0
        if len(part) == _ARTICLES_PER_TURN or chars >= _CHARS_PER_TURN:
            yield part
            part, chars = [], 0
    if part:
        yield part
