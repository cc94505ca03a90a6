"""The bundles with their encoders and cache: all that a process needs to score."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Lock

from app.cpus import usable_cpus
from app.encoding.backends import open_encoder
from app.encoding.batcher import Batcher
from app.encoding.cache import Cache
from app.encoding.encoder import Encoder, EncoderSpec, Vectors
from app.encoding.pool import EncoderPool
from app.errors import NotFoundError, SetupError, UnavailableError
from app.scoring.bundle import DEFAULT_MODEL, Bundle, load_bundle
from app.scoring.catalogue import Catalogue
from app.scoring.late_model import LateModel
from app.scoring.scorer import Scorer
from app.scoring.verdicts import Question, analyse_pair, verdicts
from app.settings import Settings
from app.tasks import Method, Task

_WARM_UP = ("A ferry ran aground off Kirkwall on Monday.", "Crews refloat the Kirkwall ferry after 6 hours.")


class Engine:
    def __init__(
        self,
        bundles: Iterable[Bundle],
        opener: Callable[[EncoderSpec], Encoder],
        cache_bytes: int,
        optional: Mapping[str, Path] | None = None,
        wait: bool = True,
        only: Task | None = None,
        threads: int = 1,
    ) -> None:
        """The `optional` bundles load on first use: in the background, unless the caller will `wait`."""
        self._cache = Cache(cache_bytes)
        self._pool = EncoderPool(opener, self._cache)
        self._late = {name: LateModel(folder) for name, folder in (optional or {}).items()}
        self._wait = wait
        self._only = only
        self._threads = threads
        self._adding = Lock()
        self.scorers = {bundle.name: self._scorer_of(bundle) for bundle in bundles}  # the loaded ones

    @classmethod
    def from_settings(cls, settings: Settings, wait: bool = True) -> "Engine":
        """Loads and warms the default bundle, the user's and those to preload. Raises SetupError."""
        catalogue = Catalogue.of(settings.models, settings.preload)
        bundles = [load_bundle(folder) for folder in catalogue.required.values()]
        engine = cls(bundles, _opener(settings), settings.cache_bytes, catalogue.optional, wait)
        for scorer in engine.scorers.values():
            _warm_up(scorer)
        return engine

    @classmethod
    def for_stories(cls, settings: Settings) -> "Engine":
        """For a command: a bundle loads when first asked for, with only the same-event encoder."""
        catalogue = Catalogue.of(settings.models, settings.preload)
        folders = {**catalogue.required, **catalogue.optional}
        return cls(
            [], _opener(settings), settings.cache_bytes, folders, only="granular", threads=_threads(settings)
        )

    @property
    def names(self) -> list[str]:
        """Of every model, loaded or not."""
        return list(dict.fromkeys([*self.scorers, *self._late]))

    @property
    def batchers(self) -> dict[EncoderSpec, Batcher]:
        """Of the loaded models."""
        specs = [spec for scorer in self.scorers.values() for spec in scorer.bundle.encoders.values()]
        return {spec: self._pool.batcher(spec) for spec in specs}

    def bundle(self, name: str = DEFAULT_MODEL) -> Bundle:
        """Loads no encoder."""
        return self.scorers[name].bundle if name in self.scorers else self._late_model(name).bundle

    def scorer(self, name: str = DEFAULT_MODEL) -> Scorer:
        """Without `wait` it never blocks, and raises UnavailableError until the model is loaded."""
        if name in self.scorers:
            return self.scorers[name]
        if self._wait:
            return self._load(self.bundle(name))
        raise self._late_model(name).start(self._load)

    def device(self, name: str = DEFAULT_MODEL) -> str | None:
        """None for a model that is not loaded."""
        if name not in self.scorers:
            return None
        spec, *_ = self.bundle(name).encoders.values()
        return self._pool.batcher(spec).encoder.device

    def is_alive(self) -> bool:
        """False while a device fails whatever it is given, which only a restart mends. Never blocks."""
        return not any(batcher.is_broken for batcher in self.batchers.values())

    def encoders_work(self) -> bool:
        """An encoder whose last batch failed gets another try, or no traffic would ever clear it."""
        try:
            for spec, batcher in self.batchers.items():
                if not batcher.last_batch_worked:
                    batcher.embed(_WARM_UP[:1], spec.max_tokens)
        except UnavailableError:
            return False
        return True

    def close(self) -> None:
        self._pool.close()

    def _late_model(self, name: str) -> LateModel:
        if name not in self._late:
            raise NotFoundError("unknown_model", f"no such model; there are: {', '.join(self.names)}")
        return self._late[name]

    def _load(self, bundle: Bundle) -> Scorer:
        with self._adding:
            if bundle.name not in self.scorers:
                scorer = self._scorer_of(bundle)
                _warm_up(scorer, self._only)
                self.scorers = {**self.scorers, bundle.name: scorer}  # others may be looping over the old one
        return self.scorers[bundle.name]

    def _scorer_of(self, bundle: Bundle) -> Scorer:
        embedders = {use: _LateEmbedder(self._pool, spec) for use, spec in bundle.encoders.items()}
        return Scorer(bundle, embedders, self._cache, self._threads)


@dataclass
class _LateEmbedder:
    """Opens its encoder when first used."""

    pool: EncoderPool
    spec: EncoderSpec

    def embed(self, texts: Sequence[str], max_tokens: int) -> Vectors:
        return self.pool.embedder(self.spec).embed(texts, max_tokens)


def _threads(settings: Settings) -> int:
    return settings.threads or max(1, usable_cpus() // settings.workers)


def _opener(settings: Settings) -> Callable[[EncoderSpec], Encoder]:
    return partial(
        open_encoder,
        device=settings.device,
        half=settings.half_precision,
        threads=_threads(settings),
        int8=settings.int8,
    )


def _warm_up(scorer: Scorer, only: Task | None = None) -> None:
    for task, model in scorer.bundle.tasks.items():
        if only not in (None, task):
            continue
        methods: list[Method] = ["hybrid", "fast"] if model.fast else ["hybrid"]
        if not only:
            methods.append("paper")
        try:
            for method in methods:
                verdicts(scorer, [analyse_pair(scorer, task, *_WARM_UP)], Question(task, method))
        except (KeyError, ValueError) as error:
            raise SetupError(
                "bundle_damaged",
                f"the bundle {scorer.bundle.name} does not fit this samestory or its encoder "
                f"({str(error).splitlines()[0]}); upgrade samestory or retrain it",
            ) from error
