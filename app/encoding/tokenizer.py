"""Texts to token ids, with tokenizers 0.x or 1.x."""

from collections.abc import Sequence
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

    def padded(self, texts: Sequence[str], max_tokens: int) -> tuple[Ids, Ids]:
        """The ids, and a mask that is 0 over the padding."""
        rows = [self._ids(text, max_tokens) for text in texts]
        ids = np.zeros((len(rows), max(map(len, rows))), dtype=np.int64)
        mask = np.zeros_like(ids)
        for index, row in enumerate(rows):
            ids[index, : len(row)] = row
            mask[index, : len(row)] = 1
        return ids, mask

    def _ids(self, text: str, max_tokens: int) -> list[int]:
        # Cut here, because the tokenizer's own limit is shared between threads.
        ids: list[int] = self._tokenizer.encode(text).ids
        return ids if len(ids) <= max_tokens else ids[: max_tokens - 1] + ids[-1:]


_in_use: WeakValueDictionary[Weights, Tokenizer] = WeakValueDictionary()


def shared_tokenizer(weights: Weights) -> Tokenizer:
    """One for an encoder and all its deltas: a multilingual one is larger than the transformer's layers."""
    return _in_use.get(weights) or _in_use.setdefault(weights, Tokenizer(weights))
