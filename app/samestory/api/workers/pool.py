"""Gives each job a worker. Workers start when they are needed, and end when they have long been idle."""

import logging
import time
from collections import defaultdict
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from functools import partial
from threading import Lock

from samestory import metrics
from samestory.api.workers.child import Child
from samestory.api.workers.jobs import Backend, Job, Kind, Result, Role, roles_of
from samestory.api.workers.models import ServerEngine, Stock
from samestory.api.workers.nursery import Nursery
from samestory.api.workers.process import Process, WorkerGoneError
from samestory.collection import Database, Store
from samestory.logs import request_id
from samestory.scoring.bundles.catalogue import Catalogue
from samestory.scoring.engine import Engine
from samestory.settings import Settings
from samestory.work import Work, checkpoint, stopped_by

logger = logging.getLogger("samestory")
_IDLE_SECONDS = 60
_ENDING_SECONDS = 3


class Workers:
    """Threads of this process, for where it cannot fork. The engine stays its maker's to close."""

    def __init__(self, settings: Settings, engine: Engine) -> None:
        """Raises SetupError for a bad database URL. Does not connect."""
        self.backend = Backend(engine, Store(Database(settings.database), engine, settings.max_article_chars))
        self._roles = roles_of(settings)
        self._queues = {kind: ThreadPoolExecutor(role.at_once, kind) for kind, role in self._roles.items()}

    @property
    def can_start(self) -> bool:
        return True

    def submit(self, kind: Kind, job: Job[Result], work: Work) -> Future[Result]:
        queued = time.monotonic()

        def run() -> Result:
            metrics.count("stage", time.monotonic() - queued, "queue")
            with work.running():
                return self.run(kind, job)

        return self._queues[kind].submit(copy_context().run, run)

    def run(self, kind: Kind, job: Job[Result]) -> Result:
        """At once, in or from this thread."""
        return job(self.backend)

    def close(self) -> None:
        for queue in self._queues.values():
            queue.shutdown()


class ForkedWorkers(Workers):
    """A thread only waits for its process."""

    def __init__(self, settings: Settings) -> None:
        """Loads the default bundle, the user's and those to preload. Raises SetupError."""
        stock = Stock(settings, Catalogue.of(settings.models, settings.preload))
        for name in stock.catalogue.required:
            stock.add(name)
        self._nursery = Nursery(stock)
        self._idle: dict[tuple[str, int], list[Process]] = defaultdict(list)  # by role and generation
        self._lock = Lock()
        super().__init__(settings, ServerEngine(stock, self._nursery.restock, partial(self.run, "bulk")))
        self.backend.engine.warm_up()

    @property
    def can_start(self) -> bool:
        return not self._nursery.is_broken

    def run(self, kind: Kind, job: Job[Result]) -> Result:
        role, database, request = self._roles[kind], self.backend.store.database, request_id.get()
        process, generation = self._take(role)
        try:
            with stopped_by(process.stop):
                notes = database.notes
                reply = process.call(partial(Child.run, job=job, request=request, notes=notes), self.backend)
        except WorkerGoneError:
            checkpoint()
            logger.error("a worker ended in the middle of a job")
            raise
        finally:
            self._put_back(process, role, generation)
        if reply.notes and reply.notes != notes:
            database.learn(reply.notes)
        result: Result = reply.outcome.result()
        return result

    def close(self) -> None:
        super().close()
        for process in (each for idle in self._idle.values() for each in idle):
            process.close(_ENDING_SECONDS)
        self._nursery.close()
        self.backend.engine.close()

    def _take(self, role: Role) -> tuple[Process, int]:
        """The one that worked last, whose cache is the warmest."""
        with self._lock:
            idle = self._idle[role.name, generation := self._nursery.generation]
            while idle:
                if (process := idle.pop()).is_usable:
                    return process, generation
                process.close()
        process, generation = self._nursery.fork()
        process.call(lambda child: child.take_role(role)).outcome.result()
        return process, generation

    def _put_back(self, process: Process, role: Role, generation: int) -> None:
        with self._lock:
            if process.is_stopped:
                process.close()
            else:
                self._idle[role.name, generation].append(process)
            long_ago = time.monotonic() - _IDLE_SECONDS
            for (_, own), idle in self._idle.items():
                is_outdated = own != self._nursery.generation
                while idle and (is_outdated or (len(idle) > 1 and idle[0].last_used < long_ago)):
                    idle.pop(0).close()
