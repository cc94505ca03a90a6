"""Texts to token ids, with tokenizers 0.x or 1.x."""

from base64 import b64decode
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
import orjson
import tokenizers
from numpy.typing import NDArray

from samestory.encoding.encoder import WORLD_ENCODER, Weights
from samestory.encoding.hub import reading

Ids = NDArray[np.int64]


class Tokenizer:
    def __init__(self, weights: Weights) -> None:
        with reading(weights, "tokenizer.json") as path:
            self.ids_of = (_by_sentencepiece if weights == WORLD_ENCODER.torch else by_tokenizers)(path)

    def by_length(
        self, texts: Sequence[str], max_tokens: int, at_once: int
    ) -> Iterator[tuple[list[int], Ids]]:
        """The places and ids of the texts of each length. Padding costs time, and changes the rounding."""
        rows = [self._ids(text, max_tokens) for text in texts]
        for length in set(map(len, rows)):
            alike = [place for place, row in enumerate(rows) if len(row) == length]
            for places in np.array_split(alike, min(len(alike), len(alike) * length // at_once + 1)):
                yield places.tolist(), np.array([rows[place] for place in places], dtype=np.int64)

    def _ids(self, text: str, max_tokens: int) -> list[int]:
        # Cut here, because the tokenizer's own limit is shared between threads.
        ids = self.ids_of(text)
        return ids if len(ids) <= max_tokens else ids[: max_tokens - 1] + ids[-1:]


def by_tokenizers(path: Path) -> Callable[[str], list[int]]:
    published: Any = tokenizers.Tokenizer.from_file(str(path))
    # The published file cuts and pads everything to one length.
    if hasattr(published, "compile"):
        published.truncation = published.padding = None
        published = published.compile()
    else:
        published.no_truncation()
        published.no_padding()
    return lambda text: published.encode(text).ids


def _by_sentencepiece(path: Path) -> Callable[[str], list[int]]:
    """It holds a quarter of a million pieces in a sixth of the memory."""
    from sentencepiece import SentencePieceProcessor
    from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

    published, model = orjson.loads(path.read_bytes()), ModelProto()
    model.normalizer_spec.precompiled_charsmap = b64decode(published["normalizer"]["precompiled_charsmap"])
    for piece, score in published["model"]["vocab"]:
        model.pieces.add(piece=piece, score=score)
    for special in published["added_tokens"]:
        model.pieces[special["id"]].type = ModelProto.SentencePiece.CONTROL
    model.pieces[published["model"]["unk_id"]].type = ModelProto.SentencePiece.UNKNOWN
    processor = SentencePieceProcessor(model_proto=model.SerializeToString(), add_bos=True, add_eos=True)
    return lambda text: processor.encode(text)


_in_use: WeakValueDictionary[Weights, Tokenizer] = WeakValueDictionary()


def shared_tokenizer(weights: Weights) -> Tokenizer:
    """One for an encoder and all its deltas: a multilingual one is large."""
    return _in_use.get(weights) or _in_use.setdefault(weights, Tokenizer(weights))
