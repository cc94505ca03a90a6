"""What an encoder is, and how a bundle names one."""

import hashlib
import json
from collections.abc import Sequence
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, InstanceOf

from samestory.encoding.delta import Delta

Vectors = NDArray[np.float32]
Pooling = Literal["mean", "cls"]
Int8 = Literal["auto", "on", "off"]
# More than ordinary text needs, so that cutting before tokenising leaves the window unchanged.
_CHARS_PER_TOKEN = 12


class Encoder(Protocol):
    """A transformer back end."""

    device: str
    streams: int  # how many calls may run at once
    batch_tokens: int  # padded tokens that one call should hold

    def encode(self, texts: Sequence[str], max_tokens: int) -> Vectors:
        """One unit vector a text, read from its first `max_tokens` tokens."""


class Embedder(Protocol):
    """Embeds any number of texts: an encoder behind batching and, maybe, a cache."""

    def embed(self, texts: Sequence[str], max_tokens: int) -> Vectors: ...


class Weights(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    repository: str  # or a folder
    revision: str | None
    pooling: Pooling | Literal["as_published"]


class EncoderSpec(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    dimension: int
    max_tokens: int
    torch: Weights
    onnx: Weights | None = None  # a published export, run on a CPU in place of `torch`'s weights
    delta: InstanceOf[Delta] | None = Field(default=None, exclude=True)  # a file beside the manifest

    def with_delta(self, delta: Delta | None) -> "EncoderSpec":
        return self.model_copy(update={"delta": delta})

    @property
    def export(self) -> Weights | None:
        """An export cannot take a delta."""
        return None if self.delta else self.onnx

    @property
    def fingerprint(self) -> str:
        """Equal for two specs that give the same vectors."""
        weights = self.torch
        parts = (weights.repository, weights.revision, weights.pooling, self.delta and self.delta.digest)
        return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]

    @property
    def key(self) -> "EncoderKey":
        """Equal for two specs that one open encoder serves."""
        return self.fingerprint, self.onnx


EncoderKey = tuple[str, Weights | None]


def _pinned(name: str, revision: str, max_tokens: int) -> EncoderSpec:
    weights = Weights(repository=name, revision=revision, pooling="mean")
    return EncoderSpec(name=name, dimension=384, max_tokens=max_tokens, torch=weights)


DEFAULT_ENCODER = _pinned(
    "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41", 256
)
WORLD_ENCODER = _pinned(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    128,
)


def window(text: str, max_tokens: int) -> str:
    """The part of a text that can reach the transformer."""
    return text[: max_tokens * _CHARS_PER_TOKEN]


def unit_length(vectors: Vectors) -> Vectors:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12))
