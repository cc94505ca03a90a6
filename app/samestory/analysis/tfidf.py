"""The paper's TF-IDF: unigrams of a fitted vocabulary, weighted as scikit-learn does by default."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from samestory.analysis.arrays import pack_arrays, pack_strings, unpack_arrays, unpack_strings
from samestory.analysis.terms import Floats, Table

_UNIGRAM = re.compile(r"\w\w+")


def unigrams(text: str) -> list[str]:
    return _UNIGRAM.findall(text.lower())


@dataclass(frozen=True, eq=False)
class Vocabulary:
    terms: Sequence[str]
    idf: Floats

    @classmethod
    def from_bytes(cls, data: bytes) -> "Vocabulary":
        arrays = unpack_arrays(data)
        return cls(unpack_strings(arrays["terms"]), arrays["idf"])

    def to_bytes(self) -> bytes:
        return pack_arrays(terms=pack_strings(self.terms), idf=self.idf)

    def vector(self, text: str) -> Table:
        """A unit vector, or an empty one when no word is known."""
        counts = Counter(map(self._rows.get, unigrams(text)))
        rows = sorted(row for row in counts if row is not None)
        weights = np.array([counts[row] for row in rows], dtype=np.float32) * self.idf[rows]
        return Table.of(np.array(rows, dtype=np.uint64), (weights / np.linalg.norm(weights))[:, None])

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {term: row for row, term in enumerate(self.terms)}
