"""The bundles with their encoders and cache: all that a process needs to score."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from threading import Lock

from samestory.analysis.lexicon import Lexicon
from samestory.cpus import usable_cpus
from samestory.encoding.backends import open_encoder
from samestory.encoding.batcher import Batcher
from samestory.encoding.cache import Cache
from samestory.encoding.encoder import Encoder, EncoderSpec, Vectors
from samestory.encoding.pool import EncoderPool
from samestory.errors import NotFoundError, SetupError, UnavailableError
from samestory.scoring.bundles.bundle import (
    ENGLISH_MODEL,
    WORLD_MODEL,
    AutoBundle,
    Bundle,
    load_bundle,
    version_of,
)
from samestory.scoring.bundles.catalogue import Catalogue
from samestory.scoring.foreign import is_foreign
from samestory.scoring.late_model import LateModel
from samestory.scoring.scorer import Scorer
from samestory.scoring.verdicts import Question, analyse_pair, verdicts
from samestory.settings import Settings
from samestory.tasks import AUTO_MODEL, Method, Task
from samestory.text.content import Content

_WARM_UP = ("A ferry ran aground off Kirkwall on Monday.", "Crews refloat the Kirkwall ferry after 6 hours.")
_LANGUAGE_SAMPLE = 8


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
        read: Callable[[Path], Bundle] = load_bundle,
    ) -> None:
        """The `optional` bundles load on first use: in the background, unless the caller will `wait`."""
        self._cache = Cache(cache_bytes)
        self._pool = EncoderPool(opener, self._cache)
        self._late = {name: LateModel(folder, read) for name, folder in (optional or {}).items()}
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
        engine = cls(bundles, opener_of(settings), settings.cache_bytes, catalogue.optional, wait)
        engine.warm_up()
        return engine

    @classmethod
    def for_stories(cls, settings: Settings) -> "Engine":
        """For a command: a bundle loads when first asked for, with only the same-event encoder."""
        catalogue = Catalogue.of(settings.models, settings.preload)
        folders = {**catalogue.required, **catalogue.optional}
        threads, opener = settings.threads or usable_cpus(), opener_of(settings)
        return cls([], opener, settings.cache_bytes, folders, only="granular", threads=threads)

    def warm_up(self) -> None:
        """Opens the loaded models' encoders. Raises SetupError."""
        for scorer in self.scorers.values():
            _warm_up(scorer)

    @property
    def names(self) -> list[str]:
        """Of every model, loaded or not."""
        return list(dict.fromkeys([AUTO_MODEL, *self.scorers, *self._late]))

    @property
    def batchers(self) -> dict[EncoderSpec, Batcher]:
        """Of the loaded models."""
        specs = [spec for scorer in self.scorers.values() for spec in scorer.bundle.encoders.values()]
        return {spec: self._pool.batcher(spec) for spec in specs}

    def is_loaded(self, name: str) -> bool:
        return (ENGLISH_MODEL if self._is_auto(name) else name) in self.scorers

    def bundle(self, name: str = ENGLISH_MODEL) -> Bundle:
        """Loads no encoder."""
        if self._is_auto(name):
            return self._auto.bundle
        return self.scorers[name].bundle if name in self.scorers else self._late_model(name).bundle

    def lexicon(self, name: str, contents: Sequence[Content]) -> Lexicon:
        """For naming a group of these articles, even if their model is gone. Loads no encoder."""
        bundle = self.bundle(name if name in self.names else AUTO_MODEL)
        lexicon = (bundle.tasks.get("granular") or bundle.task("abstract")).lexicon
        if isinstance(bundle, AutoBundle) and bundle.world_version:
            sample = contents[:: 1 + len(contents) // _LANGUAGE_SAMPLE]
            if any(is_foreign(each, lexicon) for each in sample):
                return self.lexicon(WORLD_MODEL, sample)
        return lexicon

    def scorer(self, name: str = ENGLISH_MODEL) -> Scorer:
        """Without `wait` it never blocks, and raises UnavailableError until the model is loaded."""
        if self._is_auto(name):
            self.scorer(ENGLISH_MODEL)
            return self._auto
        if name in self.scorers:
            return self.scorers[name]
        if self._wait:
            return self.load(self.bundle(name))
        raise self._late_model(name).start(self.load)

    def device(self, name: str = ENGLISH_MODEL) -> str | None:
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

    def _is_auto(self, name: str) -> bool:
        """A user's bundle of that name stays theirs."""
        return name == AUTO_MODEL and name not in self.scorers and name not in self._late

    @cached_property
    def _auto(self) -> Scorer:
        english, version = self.bundle(ENGLISH_MODEL), ""
        # A user's own `news` may read any language.
        if WORLD_MODEL in self.names and not any(
            x.lexicon.pipeline.language_of for x in english.tasks.values()
        ):
            late = self._late.get(WORLD_MODEL)
            version = version_of(late.folder) if late else self.bundle(WORLD_MODEL).version
        bundle = AutoBundle(**vars(english), world_version=version)
        return self._scorer_of(bundle, self.world if version else None)

    def world(self) -> Scorer | None:
        """For `auto`. None while it cannot be had."""
        if WORLD_MODEL not in self.scorers:
            late = self._late[WORLD_MODEL]
            (late.try_now if self._wait else late.start_and_wait)(self.load)
        return self.scorers.get(WORLD_MODEL)

    def _late_model(self, name: str) -> LateModel:
        if name not in self._late:
            raise NotFoundError("unknown_model", f"no such model; there are: {', '.join(self.names)}")
        return self._late[name]

    def load(self, bundle: Bundle) -> Scorer:
        with self._adding:
            if bundle.name not in self.scorers:
                scorer = self._scorer_of(bundle)
                _warm_up(scorer, self._only)
                self.scorers = {**self.scorers, bundle.name: scorer}  # others may be looping over the old one
        return self.scorers[bundle.name]

    def _scorer_of(self, bundle: Bundle, world: Callable[[], Scorer | None] | None = None) -> Scorer:
        embedders = {use: _LateEmbedder(self._pool, spec) for use, spec in bundle.encoders.items()}
        return Scorer(bundle, embedders, self._cache, self._threads, world)


@dataclass
class _LateEmbedder:
    """Opens its encoder when first used."""

    pool: EncoderPool
    spec: EncoderSpec

    def embed(self, texts: Sequence[str], max_tokens: int) -> Vectors:
        return self.pool.embedder(self.spec).embed(texts, max_tokens)


def opener_of(settings: Settings) -> Callable[[EncoderSpec], Encoder]:
    return partial(
        open_encoder,
        device=settings.device,
        half=settings.half_precision,
        threads=settings.threads,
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
