"""Finds every text's neighbours in the whole archive, in shards that hold sketches and no texts.

A text goes to the shard of each of its heaviest terms, and to those of the nearest sampled vectors.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samestory.encoding.encoder import Vectors
from samestory.stories.archive.census import Census, searched
from samestory.stories.archive.runner import Parcel, Ref, Runner, objects, rows_of, shuffle
from samestory.stories.archive.sketching import Sketch
from samestory.stories.batch.candidates import TERM_NEIGHBOURS
from samestory.stories.batch.neighbours import (
    Indices,
    Neighbours,
    signature_matrix,
    term_neighbours,
    vector_neighbours,
)

# `rank` is by terms, and TERM_NEIGHBOURS where only the vectors are near. `cosine` is the vectors'.
NEIGHBOUR = np.dtype([("row", "i4"), ("other", "i4"), ("rank", "u1"), ("cosine", "f2")])
_FOUND = np.dtype([("row", "i4"), ("other", "i4"), ("closeness", "f4"), ("cosine", "f2"), ("by_terms", "?")])
_TERMS_POSTED, _CENTRES_POSTED = 6, 2
_VECTOR_NEIGHBOURS = 6
_PARTS_IN_A_SHARD = 4  # a sketch is smaller than an analysed article
_SHARE_OF_A_TERM = 8  # a term that would fill more than an eighth of a shard is cut into spans of time
_ROWS_AT_ONCE = 4096
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def shard_count(texts: int, part_size: int) -> int:
    size = _PARTS_IN_A_SHARD * part_size
    return 1 if texts <= size else -(-texts * (_TERMS_POSTED + _CENTRES_POSTED) // size)


def find_neighbours(
    runner: Runner, sketches: Sequence[Ref], entries: Sequence[Ref], census: Ref, articles: int, shards: int
) -> list[Ref]:
    """Tables of NEIGHBOUR. All of one text's are in one table."""
    blocks = zip(sketches, entries, strict=True)
    posted = [runner.run(_post, *block, census, articles, shards)[0] for block in blocks]
    tables = -(-shards // _PARTS_IN_A_SHARD)
    found = [runner.run(_search, census, tables, *each)[0] for each in shuffle(runner, posted, shards)]
    runner.wait(found, "Finding neighbours")
    return [runner.run(_nearest, *each)[0] for each in shuffle(runner, found, tables)]


def _post(
    sketches: Sequence[Sketch | None], entries: NDArray[Any], census: Census, articles: int, shards: int
) -> Parcel:
    texts = searched(sketches, entries)
    if not texts:
        return np.empty(0, np.int64), objects([])
    numbers, vectors = np.array(list(texts)), _vectors([each.vector for each in texts.values()], np.float32)
    row, shard = _term_shards(list(texts.values()), numbers / articles, census, shards)
    centres = _vectors(census.centres, np.float32)
    nearest = [
        np.argsort(-(some @ centres.T), axis=1)[:, :_CENTRES_POSTED].copy() for some in _chunks(vectors)
    ]
    by_vector = np.arange(len(texts))[:, None] * shards + np.concatenate(nearest)
    row, shard = np.divmod(np.union1d(row * shards + shard, by_vector), shards)
    halves = (vector.tobytes() for vector in vectors.astype(np.float16))
    light = [
        (number, each._replace(vector=half))
        for (number, each), half in zip(texts.items(), halves, strict=True)
    ]
    return shard, objects(light)[row]


def _term_shards(
    sketches: Sequence[Sketch], moments: NDArray[np.floating], census: Census, shards: int
) -> tuple[Indices, Indices]:
    """`moments` run from 0 to 1 over the archive. Texts without dates come last, by their hashes."""
    signatures = [each.signature for each in sketches]
    row = np.repeat(np.arange(len(signatures)), [len(each.keys) for each in signatures])
    keys, weights = (np.concatenate(column) for column in zip(*signatures, strict=True))
    is_shared = census.counts_of(keys) > 1
    weights = weights * census.rarity_of(keys)
    row, keys, _ = Neighbours.nearest(row[is_shared], keys[is_shared], weights[is_shared], _TERMS_POSTED)
    shard_size = census.texts * (_TERMS_POSTED + _CENTRES_POSTED) / shards
    spans = np.ceil(census.counts_of(keys) * _SHARE_OF_A_TERM / shard_size)
    mixed = (keys.astype(np.uint64) * _MIXER >> np.uint64(32)).astype(np.int64)
    # Each term is cut at other times, so two texts that one term parts meet under another.
    span = (moments[row] * spans + mixed / 2**32).astype(np.int64) * (spans > 1)
    return row, (mixed + span) % shards


def _search(census: Census, tables: int, *parcels: Parcel) -> Parcel:
    texts = dict(sorted(rows_of(parcels).tolist()))
    if len(texts) < 2:
        return np.empty(0, np.int64), np.empty(0, _FOUND)
    terms = signature_matrix([each.signature for each in texts.values()], census.rarity_of)
    vectors = _vectors([each.vector for each in texts.values()], np.float16)
    by_terms = term_neighbours(terms, np.arange(len(texts)), TERM_NEIGHBOURS)
    row, other, _ = Neighbours.joined([by_terms, vector_neighbours(vectors, _VECTOR_NEIGHBOURS)])
    found, numbers = np.empty(len(row), _FOUND), np.array(list(texts))
    found["row"], found["other"] = numbers[row], numbers[other]
    found["by_terms"] = np.arange(len(row)) < len(by_terms.row)
    for some, left, right in zip(_chunks(found), _chunks(row), _chunks(other), strict=True):
        some["cosine"] = cosines = np.einsum("ij,ij->i", vectors[left], vectors[right])
        some["closeness"] = np.where(
            some["by_terms"], terms[left].multiply(terms[right]).sum(axis=1), cosines
        )
    return found["row"].astype(np.int64) % tables, found


def _nearest(*parcels: Parcel) -> NDArray[Any]:
    everything, tables = rows_of(parcels), []
    for by_terms, count in ((True, TERM_NEIGHBOURS), (False, _VECTOR_NEIGHBOURS)):
        found = everything[everything["by_terms"] == by_terms]
        found = found[np.unique(found["row"].astype(np.int64) << 32 | found["other"], return_index=True)[1]]
        _, kept, rank = Neighbours.nearest(found["row"], np.arange(len(found)), found["closeness"], count)
        table = np.empty(len(kept), NEIGHBOUR)
        for field in ("row", "other", "cosine"):
            table[field] = found[field][kept]
        table["rank"] = rank if by_terms else TERM_NEIGHBOURS
        tables.append(table)
    return np.concatenate(tables)


def _vectors(packed: Sequence[bytes], kind: type[np.floating]) -> Vectors:
    return np.frombuffer(b"".join(packed), kind).reshape(len(packed), -1).astype(np.float32)


def _chunks(rows: NDArray[Any]) -> list[NDArray[Any]]:
    return np.split(rows, range(_ROWS_AT_ONCE, len(rows), _ROWS_AT_ONCE))
