"""A model that costs nothing until it is used, and is then loaded behind the requests."""

import logging
import math
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from threading import Lock, Thread
from time import monotonic

from app.errors import SamestoryError, UnavailableError
from app.scoring.bundle import Bundle, load_bundle

logger = logging.getLogger("samestory")
RETRY_SECONDS = 30


class LateModel:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._loading = Lock()
        self._failure = ""
        self._retry_at = 0.0

    @cached_property
    def bundle(self) -> Bundle:
        return load_bundle(self._folder)

    def start(self, load: Callable[[Bundle], object]) -> UnavailableError:
        """Begins to load, unless that is under way or has just failed. Returns what to tell the caller."""
        name = self._folder.name
        if (pause := math.ceil(self._retry_at - monotonic())) > 0:
            return UnavailableError(
                "not_ready",
                f"the model {name} could not be loaded ({self._failure}); the server's log says why, "
                f"and a request in {pause} s or more tries again",
            )
        if self._loading.acquire(blocking=False):
            Thread(target=self._load, args=(load,), name=f"loading {name}", daemon=True).start()
        return UnavailableError(
            "not_ready", f"the model {name} is being fetched and loaded; try again shortly"
        )

    def _load(self, load: Callable[[Bundle], object]) -> None:
        name = self._folder.name
        logger.info("loading the model %s", name)
        try:
            load(self.bundle)
            logger.info("the model %s is ready", name)
        except Exception as error:
            is_known = isinstance(error, SamestoryError)
            logger.error("the model %s could not be loaded: %s", name, error, exc_info=not is_known)
            self._failure = error.code if isinstance(error, SamestoryError) else type(error).__name__
            self._retry_at = monotonic() + RETRY_SECONDS
        finally:
            self._loading.release()
