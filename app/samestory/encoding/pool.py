"""The open encoders of a process: one copy of each, whichever bundles use it."""

from collections.abc import Callable
from threading import Lock

from samestory.encoding.batcher import Batcher
from samestory.encoding.cache import Cache, CachedEmbedder
from samestory.encoding.encoder import Embedder, Encoder, EncoderKey, EncoderSpec
from samestory.errors import UnavailableError


class EncoderPool:
    def __init__(self, open_encoder: Callable[[EncoderSpec], Encoder], cache: Cache) -> None:
        self._open_encoder = open_encoder
        self._cache = cache
        self._open: dict[EncoderKey, tuple[Batcher, Embedder]] = {}
        self._opening = Lock()
        self._closed = False

    def batcher(self, spec: EncoderSpec) -> Batcher:
        return self._get(spec)[0]

    def embedder(self, spec: EncoderSpec) -> Embedder:
        """The batcher, behind the cache."""
        return self._get(spec)[1]

    def close(self) -> None:
        """Does not wait for a download."""
        self._closed = True
        for batcher, _ in list(self._open.values()):
            batcher.close()

    def _get(self, spec: EncoderSpec) -> tuple[Batcher, Embedder]:
        key = spec.key
        if key not in self._open:  # asked first, so that one encoder's download holds up no other's users
            with self._opening:
                if key not in self._open:
                    encoder = self._open_encoder(spec)
                    if self._closed:
                        raise UnavailableError("not_ready", "the encoder has been shut down")
                    batcher = Batcher(encoder)
                    self._open[key] = batcher, CachedEmbedder(batcher, self._cache)
        return self._open[key]
