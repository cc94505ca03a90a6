"""What every task is told of the run, and the judge that a worker makes from it."""

from dataclasses import dataclass
from functools import lru_cache
from importlib.metadata import version

from samestory.errors import SetupError
from samestory.scoring.engine import Engine
from samestory.scoring.judge import Judge
from samestory.settings import Settings
from samestory.tasks import Method


@dataclass(frozen=True)
class Job:
    settings: Settings
    model: str
    method: Method
    threshold: float | None
    part_size: int  # articles
    versions: tuple[str, str]  # of samestory and of the bundle
    development_threshold: float | None = None

    @classmethod
    def of(
        cls,
        settings: Settings,
        model: str,
        method: Method,
        threshold: float | None,
        part_size: int,
        development_threshold: float | None = None,
    ) -> "Job":
        """Raises for a model that is unknown or damaged. Loads no encoder."""
        bundle = Engine.for_stories(settings).bundle(model)
        on_workers = {
            "models": settings.models and settings.models.absolute(),
            "threads": 1,  # a task has one core
            "api_key": None,
            "database": None,
        }
        versions = version("samestory"), bundle.version
        return cls(
            settings.model_copy(update=on_workers),
            model,
            method,
            threshold,
            part_size,
            versions,
            development_threshold,
        )

    @property
    def wants_gpu(self) -> bool:
        return self.settings.device.startswith("cuda")

    def judge(self, device: str | None = None) -> Judge:
        """A worker keeps its engine between tasks."""
        settings = self.settings.model_copy(update={"device": device or self.settings.device})
        scorer = _engine(settings).scorer(self.model)
        if (found := (version("samestory"), scorer.bundle.version)) != self.versions:
            raise SetupError(
                "cluster_differs",
                "a worker has samestory {} and the bundle {}, but this machine has {} and {}".format(
                    *found, *self.versions
                ),
            )
        return Judge.of(scorer, self.method, self.threshold, self.development_threshold)


@lru_cache(maxsize=2)
def _engine(settings: Settings) -> Engine:
    return Engine.for_stories(settings)
