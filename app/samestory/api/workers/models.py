"""The models as processes share them. What was loaded before a fork costs the child no memory."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from samestory.api.workers.jobs import Backend, Job, Role
from samestory.encoding.backends import runs_on_onnx
from samestory.encoding.encoder import Encoder, EncoderKey, EncoderSpec, Vectors
from samestory.scoring.bundles.bundle import WORLD_MODEL, Bundle, load_bundle
from samestory.scoring.bundles.catalogue import Catalogue
from samestory.scoring.bundles.classifier import Classifier
from samestory.scoring.engine import Engine, opener_of
from samestory.scoring.scorer import Scorer
from samestory.settings import Settings

Elsewhere = Callable[[Job[Any]], Any]  # runs a job in another process


@dataclass
class Stock:
    """What a child inherits."""

    settings: Settings
    catalogue: Catalogue
    bundles: dict[str, Bundle] = field(default_factory=dict)
    # Only ONNX Runtime's, which have no threads. torch and CUDA do not survive a fork.
    encoders: dict[EncoderKey, Encoder] = field(default_factory=dict)

    def add(self, name: str) -> None:
        """Raises SetupError."""
        bundle = load_bundle({**self.catalogue.required, **self.catalogue.optional}[name])
        for spec in bundle.encoders.values():
            if spec.key not in self.encoders and runs_on_onnx(spec, self.settings.device):
                self.encoders[spec.key] = opener_of(self.settings)(spec)
        for model in bundle.tasks.values():  # what each worker would otherwise build for itself
            model.lexicon.read("news")
            _ = [each.trees for each in vars(model).values() if isinstance(each, Classifier)]
        self.bundles[name] = bundle


class _DistantEncoder:
    streams = 1
    batch_tokens = 16_384

    def __init__(self, spec: EncoderSpec, elsewhere: Elsewhere, device: str = "") -> None:
        self.device = device
        self._key, self._elsewhere = spec.key, elsewhere

    def encode(self, texts: Sequence[str], max_tokens: int) -> Vectors:
        vectors: Vectors = self._elsewhere(partial(_embed, self._key, texts, max_tokens))
        return vectors


def _embed(key: EncoderKey, texts: Sequence[str], max_tokens: int, backend: Backend) -> Vectors:
    batcher = next(each for spec, each in backend.engine.batchers.items() if spec.key == key)
    return batcher.embed(texts, max_tokens)


class ServerEngine(Engine):
    """Decides what is loaded, and holds the encoders that cannot be forked. Those batch for all workers."""

    def __init__(self, stock: Stock, restock: Callable[[str], None], in_a_worker: Elsewhere) -> None:
        self._stock, self._restock, self._in_a_worker = stock, restock, in_a_worker
        self._loading = ""
        super().__init__(stock.bundles.values(), self._open, 0, stock.catalogue.optional, wait=False)

    def load(self, bundle: Bundle) -> Scorer:
        self._restock(bundle.name)
        self._loading = bundle.name
        return super().load(bundle)

    def _open(self, spec: EncoderSpec) -> Encoder:
        if spec.key in self._stock.encoders:
            return self._stock.encoders[spec.key]
        if not runs_on_onnx(spec, self._stock.settings.device):
            return opener_of(self._stock.settings)(spec)
        name = self._loading
        return _DistantEncoder(spec, self._in_a_worker, self._in_a_worker(lambda x: x.engine.device(name)))


class WorkerEngine(Engine):
    """A model that was loaded after this worker began is used through the server, until the job ends."""

    def __init__(self, stock: Stock, role: Role, in_the_server: Elsewhere) -> None:
        self._stock, self._in_the_server = stock, in_the_server
        for encoder in stock.encoders.values():
            encoder.streams = role.threads
        optional = stock.catalogue.optional
        super().__init__(stock.bundles.values(), self._open, role.cache_bytes, optional, threads=role.threads)

    def world(self) -> Scorer | None:
        if WORLD_MODEL in self.scorers or self._in_the_server(lambda x: x.engine.world() is not None):
            return self.scorer(WORLD_MODEL)
        return None

    def load(self, bundle: Bundle) -> Scorer:
        name = bundle.name
        self._in_the_server(lambda x: x.engine.scorer(name).bundle.name)  # raises until it is ready
        return super().load(bundle)

    def _open(self, spec: EncoderSpec) -> Encoder:
        return self._stock.encoders.get(spec.key) or _DistantEncoder(spec, self._in_the_server)
