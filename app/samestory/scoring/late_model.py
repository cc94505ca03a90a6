"""A model that costs nothing until it is used, and is then loaded behind the requests."""

import logging
import math
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from threading import Event, Lock, Thread
from time import monotonic

from samestory.errors import SamestoryError, UnavailableError
from samestory.scoring.bundles.bundle import Bundle

logger = logging.getLogger("samestory")
RETRY_SECONDS = 30
_BLOCKING_RETRY_SECONDS = 600
_PATIENCE_SECONDS = 60


class LateModel:
    def __init__(self, folder: Path, read: Callable[[Path], Bundle]) -> None:
        self.folder = folder
        self._read = read
        self._loading = Lock()
        self._has_tried = Event()
        self._first_try = math.inf
        self._failure = ""
        self._retry_at = 0.0

    @cached_property
    def bundle(self) -> Bundle:
        return self._read(self.folder)

    def start(self, load: Callable[[Bundle], object]) -> UnavailableError:
        """Begins to load, unless that is under way or has just failed. Returns what to tell the caller."""
        name = self.folder.name
        if (pause := math.ceil(self._retry_at - monotonic())) > 0:
            return UnavailableError(
                "not_ready",
                f"the model {name} could not be loaded ({self._failure}); the server's log says why, "
                f"and a request in {pause} s or more tries again",
            )
        if self._loading.acquire(blocking=False):
            self._first_try = min(self._first_try, monotonic())
            Thread(target=self._load, args=(load,), name=f"loading {name}", daemon=True).start()
        return UnavailableError(
            "not_ready", f"the model {name} is being fetched and loaded; try again shortly"
        )

    def start_and_wait(self, load: Callable[[Bundle], object]) -> None:
        """Only for the first try: a network that drops packets must not hold up every request."""
        self.start(load)
        self._has_tried.wait(min(self._first_try - monotonic(), 0) + _PATIENCE_SECONDS)

    def try_now(self, load: Callable[[Bundle], object]) -> None:
        """In this thread, unless that has failed lately."""
        self._loading.acquire()
        if self._retry_at > monotonic():
            self._loading.release()
        else:
            self._load(load, _BLOCKING_RETRY_SECONDS)

    def _load(self, load: Callable[[Bundle], object], pause: float | None = None) -> None:
        name = self.folder.name
        logger.info("loading the model %s", name)
        try:
            load(self.bundle)
            logger.info("the model %s is ready", name)
        except Exception as error:
            is_known = isinstance(error, SamestoryError)
            logger.error("the model %s could not be loaded: %s", name, error, exc_info=not is_known)
            self._failure = error.code if isinstance(error, SamestoryError) else type(error).__name__
            self._retry_at = monotonic() + (pause or RETRY_SECONDS)
        finally:
            self._has_tried.set()
            self._loading.release()
