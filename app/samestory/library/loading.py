"""Models stay loaded between calls, but the threads that run them end with each."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import lru_cache, partial
from pathlib import Path

from samestory.cpus import usable_cpus
from samestory.encoding.backends import open_encoder
from samestory.errors import InputError
from samestory.scoring.bundles.bundle import ENGLISH_MODEL, Bundle, load_bundle
from samestory.scoring.bundles.catalogue import Catalogue
from samestory.scoring.engine import Engine
from samestory.scoring.scorer import Scorer
from samestory.settings import Settings
from samestory.tasks import Task

_open_encoder = lru_cache(4)(open_encoder)


@contextmanager
def scorer_of(model: str, task: Task, settings: Settings) -> Iterator[Scorer]:
    catalogue = Catalogue.of(settings.models, "")
    folders = {**catalogue.required, **catalogue.optional}
    bundles = [_read(folders.get(model, folders[ENGLISH_MODEL]))]
    threads = settings.threads or usable_cpus()
    opener = partial(
        _open_encoder,
        device=settings.device,
        half=settings.half_precision,
        threads=threads,
        int8=settings.int8,
    )
    engine = Engine(bundles, opener, settings.cache_bytes, folders, only=task, threads=threads, read=_read)
    with closing(engine):
        yield engine.scorer(model)


def check_options(method: str, methods: tuple[str, ...], **thresholds: float | None) -> None:
    if method not in methods:
        raise InputError("invalid_option", f"method must be one of {', '.join(methods)}")
    for name, threshold in thresholds.items():
        if threshold is not None and not 0 <= threshold <= 1:
            raise InputError("invalid_option", f"{name} must be from 0 to 1")


def _read(folder: Path) -> Bundle:
    return _bundle(folder, folder.stat().st_mtime_ns)


@lru_cache(4)
def _bundle(folder: Path, changed: int) -> Bundle:
    """With when it `changed`, because a notebook outlives a retraining."""
    return load_bundle(folder)
