"""Finds each article's likely matches without comparing all pairs."""

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from samestory.encoding.encoder import Vectors, unit_length
from samestory.scoring.reading import Reading
from samestory.stories.signature import Signature, signature_of

Indices = NDArray[np.signedinteger[Any]]  # 32 bits where a large batch needs the memory
Rarity = Callable[[Indices], NDArray[np.float32]]  # of terms, by their keys
_VectorRows = Vectors | Sequence[Vectors]  # a list spares a batch a second copy of them
TERMS = 160  # of one article
_POSTINGS_PER_BLOCK = 512
_SHORTLIST_FACTOR = 2
_ROWS_AT_ONCE = 128
_LARGEST_EXACT_SEARCH = 5000
_CELLS_PROBED = 6
_CELL_FITTING_ROUNDS = 3
_ROWS_TO_FIT_A_CELL = 32


class Neighbours(NamedTuple):
    """Parallel arrays: `other` is the `rank`-th nearest of `row`, counting from 0."""

    row: Indices
    other: Indices
    rank: Indices

    @classmethod
    def joined(cls, parts: Sequence["Neighbours"]) -> "Neighbours":
        empty = np.empty(0, np.int64)
        return cls(*(np.concatenate([empty, *(part[field] for part in parts)]) for field in range(3)))

    @classmethod
    def nearest(
        cls, row: Indices, other: Indices, closeness: NDArray[np.floating], count: int
    ) -> "Neighbours":
        order = np.lexsort((other, -closeness, row))
        row, other = row[order], other[order]
        rank = np.arange(len(row)) - np.searchsorted(row, row)
        return cls(row[rank < count], other[rank < count], rank[rank < count])


def term_matrix(readings: Sequence[Reading], rarity_of: Rarity | None = None) -> sparse.csr_array:
    """A unit row for each article. A term counts for less the more of this batch has it."""
    return signature_matrix((signature_of(reading, TERMS) for reading in readings), rarity_of)


def rarity_among(articles: int, counts: Indices) -> NDArray[np.float32]:
    return np.asarray(1 + np.log(articles / counts, dtype=np.float32))


def signature_matrix(signatures: Iterable[Signature], rarity_of: Rarity | None = None) -> sparse.csr_array:
    keys, weights, starts = array("q"), array("f"), [0]
    for signature in signatures:
        keys.frombytes(signature.keys.tobytes())
        weights.frombytes(signature.weights.tobytes())
        starts.append(len(keys))
    terms, columns, counts = np.unique(keys, return_inverse=True, return_counts=True)
    rarity = rarity_of(terms) if rarity_of else rarity_among(len(starts) - 1, counts)
    entries = (np.asarray(weights) * rarity[columns], columns, np.array(starts))
    return unit_rows(sparse.csr_array(entries, shape=(len(starts) - 1, len(terms))))


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    lengths = np.maximum(np.sqrt(matrix.multiply(matrix).sum(axis=1)), 1e-12)
    scaled = sparse.csr_array(sparse.diags_array(1 / lengths) @ matrix, dtype=np.float32)
    scaled.sort_indices()
    return scaled


def heaviest(matrix: sparse.csr_array, count: int) -> sparse.csr_array:
    """The matrix with only the `count` largest entries of each row."""
    kept = matrix.copy()
    for row in np.flatnonzero(np.diff(kept.indptr) > count).tolist():
        values = kept.data[kept.indptr[row] : kept.indptr[row + 1]]
        values[np.argpartition(values, -count)[:-count]] = 0
    kept.eliminate_zeros()
    return kept


def term_neighbours(matrix: sparse.csr_array, rows: Indices, count: int) -> Neighbours:
    """By cosine. Rows should be in order of time, since a common term only brings nearby rows together."""
    blocked = _with_common_terms_split(matrix)
    postings = blocked.T.tocsr()
    parts = []
    for chunk in _chunks(rows):
        shortlist = heaviest(blocked[chunk] @ postings, _SHORTLIST_FACTOR * count + 1).tocoo()
        row, other = chunk[shortlist.row], shortlist.col.astype(np.int64)
        row, other = row[row != other], other[row != other]
        parts.append(Neighbours.nearest(row, other, matrix[row].multiply(matrix[other]).sum(axis=1), count))
    return Neighbours.joined(parts)


def _with_common_terms_split(matrix: sparse.csr_array) -> sparse.csr_array:
    """Cuts a common term's rows into blocks, each a term of its own, which bounds the work for a row.

    Dropping such terms would lose a story of thousands. Each term is cut at other places, so blocks overlap.
    """
    by_term = matrix.tocsc()
    counts = np.diff(by_term.indptr)
    term = np.repeat(np.arange(len(counts)), counts)
    shift = np.where(counts > _POSTINGS_PER_BLOCK, np.arange(len(counts)) * 197 % _POSTINGS_PER_BLOCK, 0)
    place = np.arange(by_term.nnz) - by_term.indptr[term] + shift[term]
    starts = np.union1d(by_term.indptr, np.flatnonzero(place % _POSTINGS_PER_BLOCK == 0))
    shape = (matrix.shape[0], len(starts) - 1)
    return sparse.csc_array((by_term.data, by_term.indices, starts), shape=shape).tocsr()


def vector_neighbours(vectors: _VectorRows, count: int) -> Neighbours:
    """By cosine: exact for a request's worth of rows, and within the nearest cells beyond that."""
    everything = np.arange(len(vectors))
    groups = _cells(vectors) if len(vectors) > _LARGEST_EXACT_SEARCH else [(everything, everything)]
    parts = []
    for rows, others in groups:
        searched = _gathered(vectors, others)
        for chunk in _chunks(rows):
            cosines = _gathered(vectors, chunk) @ searched.T
            cosines[np.arange(len(chunk)), others.searchsorted(chunk)] = -np.inf
            best = _largest(cosines, min(count, len(others) - 1))
            ranks = np.tile(np.arange(best.shape[1]), len(chunk))
            parts.append(Neighbours(chunk.repeat(best.shape[1]), others[best].ravel(), ranks))
    return Neighbours.joined(parts)


def _cells(vectors: _VectorRows) -> Iterator[tuple[Indices, Indices]]:
    """Spherical k-means with √n cells. Yields each cell's rows, and the rows that are near it."""
    step = int(len(vectors) ** 0.5)
    centres = np.array(vectors[::step], np.float32)
    sample = np.array(vectors[:: max(1, step // _ROWS_TO_FIT_A_CELL)], np.float32)
    for _ in range(_CELL_FITTING_ROUNDS):
        membership = indicator(_nearest_cells(sample, centres, 1)[:, 0], len(centres))
        centres = unit_length(membership.T.astype(np.float32) @ sample)
    del sample
    nearest = _nearest_cells(vectors, centres, _CELLS_PROBED)
    for cell in np.unique(nearest[:, 0]):
        yield np.flatnonzero(nearest[:, 0] == cell), np.flatnonzero(nearest == cell) // _CELLS_PROBED


def _nearest_cells(vectors: _VectorRows, centres: Vectors, count: int) -> Indices:
    chunks = (_gathered(vectors, chunk) for chunk in _chunks(np.arange(len(vectors))))
    return np.concatenate([_largest(chunk @ centres.T, count) for chunk in chunks])


def _gathered(vectors: _VectorRows, rows: Indices) -> Vectors:
    return np.array([vectors[row] for row in rows.tolist()], np.float32)


def _largest(values: Vectors, count: int) -> Indices:
    """Each row's places, largest first. For so few, this beats a partition. It overwrites `values`."""
    places = np.empty((len(values), count), np.int64)
    for rank in range(count):
        places[:, rank] = values.argmax(axis=1)
        values[np.arange(len(values)), places[:, rank]] = -np.inf
    return places


def indicator(labels: Indices, count: int) -> sparse.csr_array:
    """Row i has a 1 in column `labels[i]`."""
    size = len(labels)
    return sparse.csr_array((np.ones(size, np.int64), labels, np.arange(size + 1)), shape=(size, count))


def _chunks(rows: Indices) -> Iterator[Indices]:
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        yield rows[start : start + _ROWS_AT_ONCE]
