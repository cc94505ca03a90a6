"""Texts to token ids, with tokenizers 0.x or 1.x."""

from collections.abc import Iterator, Sequence
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
import tokenizers
from numpy.typing import NDArray

from app.encoding.encoder import Weights
from app.encoding.hub import reading

Ids = NDArray[np.int64]


class Tokenizer:
    def __init__(self, weights: Weights) -> None:
        with reading(weights, "tokenizer.json") as path:
            published: Any = tokenizers.Tokenizer.from_file(str(path))
            # The published file cuts and pads everything to one length.
            if hasattr(published, "compile"):
                published.truncation = published.padding = None
                self._tokenizer = published.compile()
            else:
                published.no_truncation()
                published.no_padding()
                self._tokenizer = published

    def by_length(self, texts: Sequence[str], max_tokens: int) -> Iterator[tuple[list[int], Ids]]:
        """The places and ids of the texts of each length. Padding costs time, and changes the rounding."""
        rows = [self._ids(text, max_tokens) for text in texts]
        for length in set(map(len, rows)):
            places = [place for place, row in enumerate(rows) if len(row) == length]
            yield places, np.array([rows[place] for place in places], dtype=np.int64)

    def _ids(self, text: str, max_tokens: int) -> list[int]:
        # Cut here, because the tokenizer's own limit is shared between threads.
        ids: list[int] = self._tokenizer.encode(text).ids
        return ids if len(ids) <= max_tokens else ids[: max_tokens - 1] + ids[-1:]


_in_use: WeakValueDictionary[Weights, Tokenizer] = WeakValueDictionary()


def shared_tokenizer(weights: Weights) -> Tokenizer:
    """One for an encoder and all its deltas: a multilingual one is larger than the transformer's layers."""
    return _in_use.get(weights) or _in_use.setdefault(weights, Tokenizer(weights))
