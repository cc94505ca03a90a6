"""What training changed in an encoder, small enough to ship in a bundle."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load, save

from samestory.errors import SetupError

_LAYERS = "layers"


class Delta:
    """A safetensors file with `NAME.up` and `NAME.down`, whose product is added to `NAME.weight`.

    With `layers`, only those of a BERT's layers are kept, and the names count the kept ones from 0.
    """

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.digest = hashlib.sha256(data).hexdigest()

    @classmethod
    def from_factors(cls, factors: Mapping[str, NDArray[Any]], layers: Sequence[int] = ()) -> "Delta":
        tensors = {name: factor.astype(np.float16) for name, factor in factors.items()}
        return cls(save(tensors | {_LAYERS: np.array(layers, np.uint8)} if layers else tensors))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Delta) and other.digest == self.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def to_bytes(self) -> bytes:
        return self.data

    def kept_layers(self, published: int) -> list[int]:
        """Raises SetupError."""
        with _fitting():
            every = np.arange(published)
            return list(every[load(self.data).get(_LAYERS, every)].tolist())

    def add_to(self, weights: Mapping[str, NDArray[Any]]) -> None:
        """In place, to the layers that are kept. Raises SetupError."""
        with _fitting():
            for name, change in self._changes():
                np.add(weights[name], change, out=weights[name])

    def _changes(self) -> Iterator[tuple[str, NDArray[np.float32]]]:
        factors = {name: factor.astype(np.float32) for name, factor in load(self.data).items()}
        for layer in {name.rpartition(".")[0] for name in factors.keys() - {_LAYERS}}:
            yield f"{layer}.weight", factors[f"{layer}.up"] @ factors[f"{layer}.down"]


@contextmanager
def _fitting() -> Iterator[None]:
    try:
        yield
    except (SafetensorError, LookupError, ValueError) as error:
        raise SetupError(
            "bundle_damaged", "the bundle's delta does not fit its encoder; restore or retrain the bundle"
        ) from error
