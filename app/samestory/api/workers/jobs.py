"""What a job is, what it may use, and which kind of worker takes it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeVar

from samestory.collection import Store
from samestory.cpus import usable_cpus
from samestory.scoring.engine import Engine
from samestory.settings import Settings

Result = TypeVar("Result")
# Each has workers of its own, so that neither large jobs nor a stalled database hold up the rest.
Kind = Literal["pairs", "bulk", "reading", "writing", "bulk_writing", "upkeep"]
_READERS, _WRITERS = 5, 4  # each holds a connection


@dataclass(frozen=True)
class Backend:
    """Those of the process that the job runs in."""

    engine: Engine
    store: Store


# It is pickled with all that it refers to, so it must not refer to the request or the service.
Job = Callable[[Backend], Result]


@dataclass(frozen=True)
class Role:
    """Jobs of kinds with one `name` take turns on the same workers, and so find each other's caches."""

    name: str
    at_once: int
    threads: int
    cache_bytes: int
    niceness: int = 12  # so that the event loop gets a core at once


def roles_of(settings: Settings) -> dict[Kind, Role]:
    cpus, cache = usable_cpus(), settings.cache_bytes
    threads = settings.threads or cpus
    # Twice as many beside a GPU, since each spends time waiting for it.
    workers = settings.workers or cpus * (1 if settings.device in ("auto", "cpu", "torch-cpu") else 2)
    writing = Role("writing", _WRITERS, threads, cache)
    return {
        "pairs": Role("pairs", workers, max(1, threads // workers), cache // workers),
        "bulk": Role("bulk", settings.max_bulk_requests, threads, cache, niceness=17),
        "reading": Role("reading", _READERS, 1, cache),
        "writing": writing,
        "bulk_writing": writing,
        "upkeep": Role("upkeep", 1, threads, cache),
    }
