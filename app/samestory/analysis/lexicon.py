"""What training learned about terms: how rare each is, and how often it is a name."""

import hashlib
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samestory.analysis.arrays import pack_arrays, pack_strings, unpack_arrays, unpack_strings
from samestory.analysis.characters import character_rarity
from samestory.text.pipeline import Cue, Kind, Pipeline

TOKEN = np.dtype(
    [
        ("key", "<u8"), ("rarity", "<f4"), ("name_share", "<f4"),
        ("kind", "u1"), ("capital", "?"), ("lower", "?"), ("foreign", "?"), ("generic", "?"),
        ("alias", "<u8"), ("initial", "u1"), ("role", "u1"),
    ]
)  # fmt: skip
_TOKEN_BYTES = struct.Struct("<QffB????8sBB")
_MOST_REMEMBERED_TOKENS = 100_000
_LONGEST_REMEMBERED_PART, _MOST_TOKENS_OF_A_PART = 24, 3
UNSEEN_NAME_SHARE = 0.7


@dataclass(frozen=True, eq=False)
class Lexicon:
    """An open vocabulary: a term that is not here is as rare as can be, and probably a name."""

    pipeline: Pipeline
    terms: Sequence[str]
    rarity: NDArray[np.float32]  # IDF, scaled so that an unseen term has 1
    name_share: NDArray[np.float32]

    @classmethod
    def from_bytes(cls, data: bytes, pipeline: Pipeline) -> "Lexicon":
        arrays = unpack_arrays(data)
        return cls(pipeline, unpack_strings(arrays["terms"]), arrays["rarity"], arrays["name_share"])

    def to_bytes(self) -> bytes:
        return pack_arrays(terms=pack_strings(self.terms), rarity=self.rarity, name_share=self.name_share)

    @cached_property
    def fingerprint(self) -> str:
        """Of all that decides a text's terms and their weights."""
        parts = (self.pipeline.name.encode(), pack_strings(self.terms).tobytes(), self.rarity.tobytes())
        return hashlib.sha256(b"\0".join((*parts, self.name_share.tobytes()))).hexdigest()

    def look_up(self, tokens: Sequence[str]) -> NDArray[Any]:
        """One TOKEN record a token."""
        return np.frombuffer(b"".join(map(self._records.__getitem__, tokens)), dtype=TOKEN)

    def read(self, text: str) -> NDArray[Any]:
        """`look_up` of the text's tokens. What stands between two spaces is seldom new, and is split once."""
        pipeline, parts = self.pipeline, [text]
        if pipeline.reads_across_spaces(text):
            parts = text.splitlines(keepends=True)
        records = [
            self._parts.records_of(part)
            if pipeline.reads_across_spaces(part)
            else b"".join(map(self._parts.__getitem__, part.replace("\n", " \n ").split(" ")))
            for part in parts
        ]
        return np.frombuffer(b"".join(records), dtype=TOKEN)

    @cached_property
    def character_rarity(self) -> dict[str, float]:
        return character_rarity(self.terms, self.rarity.tolist())

    @cached_property
    def _parts(self) -> "_Parts":
        return _Parts(self.pipeline, self._records)

    @cached_property
    def _records(self) -> "_Records":
        return _Records(self)


class _Parts(dict[str, bytes]):
    """The packed records of each stretch of text between spaces."""

    def __init__(self, pipeline: Pipeline, records: "_Records") -> None:
        self._tokens_of, self._records = pipeline.tokens_of, records

    def records_of(self, text: str) -> bytes:
        return b"".join(map(self._records.__getitem__, self._tokens_of(text)))

    def __missing__(self, part: str) -> bytes:
        records = self.records_of(part)
        if len(part) <= _LONGEST_REMEMBERED_PART and len(records) <= _MOST_TOKENS_OF_A_PART * TOKEN.itemsize:
            if len(self) >= _MOST_REMEMBERED_TOKENS:
                self.clear()
            self[part] = records
        return records


class _Records(dict[str, bytes]):
    """Remembers each token's packed record, so that a known token costs one look-up and no Python."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._rows = {term: row for row, term in enumerate(lexicon.terms)}

    def __missing__(self, token: str) -> bytes:
        if len(self) >= _MOST_REMEMBERED_TOKENS:
            self.clear()
        pipeline = self._lexicon.pipeline
        term, kind = pipeline.term_of(token)
        row = self._rows.get(term)
        rarity = 1.0 if row is None else self._lexicon.rarity[row]
        if kind == Kind.WORD and rarity < pipeline.stop_rarity:
            kind = Kind.STOP
        alias, role = pipeline.cue_of(token, term, kind) if pipeline.cue_of else Cue("")
        self[token] = record = _TOKEN_BYTES.pack(
            term_key(term),
            rarity,
            UNSEEN_NAME_SHARE if row is None else self._lexicon.name_share[row],
            kind,
            token[0].isupper(),
            token.islower(),
            pipeline.is_foreign(token, kind),
            term in pipeline.generic_terms,
            alias.encode(),
            token.lower().encode()[0],
            role,
        )
        return record


def term_key(term: str) -> int:
    """The same in every process and release, and positive as a signed 64-bit integer."""
    return int.from_bytes(hashlib.blake2b(term.encode(), digest_size=8).digest()) >> 1
