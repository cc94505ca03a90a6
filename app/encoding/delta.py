"""What fine-tuning changed in an encoder, small enough to ship in a bundle."""

import hashlib
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load, save

from app.errors import SetupError


class Delta:
    """A safetensors file with `NAME.up` and `NAME.down`, whose product is added to `NAME.weight`."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.digest = hashlib.sha256(data).hexdigest()

    @classmethod
    def from_factors(cls, factors: Mapping[str, NDArray[Any]]) -> "Delta":
        return cls(save({name: factor.astype(np.float16) for name, factor in factors.items()}))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Delta) and other.digest == self.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def to_bytes(self) -> bytes:
        return self.data

    def add_to(self, weights: Mapping[str, NDArray[Any]]) -> None:
        """In place. Raises SetupError."""
        try:
            for name, change in self._changes():
                np.add(weights[name], change, out=weights[name])
        except (SafetensorError, KeyError, ValueError) as error:
            raise SetupError(
                "bundle_damaged", "the bundle's delta does not fit its encoder; restore or retrain the bundle"
            ) from error

    def _changes(self) -> Iterator[tuple[str, NDArray[np.float32]]]:
        factors = {name: factor.astype(np.float32) for name, factor in load(self.data).items()}
        for layer in {name.rpartition(".")[0] for name in factors}:
            yield f"{layer}.weight", factors[f"{layer}.up"] @ factors[f"{layer}.down"]
