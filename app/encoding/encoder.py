"""What an encoder is, and how a bundle names one."""

from collections.abc import Sequence
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

Vectors = NDArray[np.float32]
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
    pooling: Literal["mean", "as_published"]


class EncoderSpec(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    dimension: int
    max_tokens: int
    torch: Weights
    onnx: Weights | None = None


DEFAULT_ENCODER = EncoderSpec(
    name="sentence-transformers/all-MiniLM-L6-v2",
    dimension=384,
    max_tokens=256,
    torch=Weights(
        repository="sentence-transformers/all-MiniLM-L6-v2",
        revision="1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        pooling="mean",
    ),
    onnx=Weights(
        repository="Xenova/all-MiniLM-L6-v2",
        revision="751bff37182d3f1213fa05d7196b954e230abad9",
        pooling="mean",
    ),
)


def window(text: str, max_tokens: int) -> str:
    """The part of a text that can reach the transformer."""
    return text[: max_tokens * _CHARS_PER_TOKEN]
