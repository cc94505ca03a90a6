"""Finds each article's likely matches without comparing all pairs."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from app.encoding.encoder import Vectors
from app.scoring.analysis import Analysis
from app.stories.signature import Signature, signature_of
from app.work import checkpoint

Indices = NDArray[np.int64]
Rarity = Callable[[Indices], NDArray[np.float32]]  # of terms, by their keys
TERMS = 160  # of one article
_POSTINGS_PER_BLOCK = 512
_SHORTLIST_FACTOR = 2
_ROWS_AT_ONCE = 128
_LARGEST_EXACT_SEARCH = 8192
_CELLS_PROBED = 6
_CELL_FITTING_ROUNDS = 3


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


def term_matrix(analyses: Sequence[Analysis], rarity_of: Rarity | None = None) -> sparse.csr_array:
    """A unit row for each article. A term counts for less the more of this batch has it."""
    return signature_matrix([signature_of(analysis, TERMS) for analysis in analyses], rarity_of)


def rarity_among(articles: int, counts: Indices) -> NDArray[np.float32]:
    return np.asarray(1 + np.log(articles / counts, dtype=np.float32))


def signature_matrix(signatures: Sequence[Signature], rarity_of: Rarity | None = None) -> sparse.csr_array:
    keys = np.concatenate([each.keys for each in signatures])
    terms, columns, counts = np.unique(keys, return_inverse=True, return_counts=True)
    rarity = rarity_of(terms) if rarity_of else rarity_among(len(signatures), counts)
    weights = np.concatenate([each.weights for each in signatures]) * rarity[columns]
    starts = np.cumsum([0, *(len(each.keys) for each in signatures)])
    return unit_rows(sparse.csr_array((weights, columns, starts), shape=(len(signatures), len(terms))))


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


def vector_neighbours(vectors: Vectors, count: int) -> Neighbours:
    """By cosine: exact for a request's worth of rows, and within the nearest cells beyond that."""
    everything = np.arange(len(vectors))
    groups = _cells(vectors) if len(vectors) > _LARGEST_EXACT_SEARCH else [(everything, everything)]
    parts = []
    for rows, others in groups:
        searched, kept = vectors[others], min(count + 1, len(others))
        for chunk in _chunks(rows):
            cosines = vectors[chunk] @ searched.T
            best = np.argpartition(cosines, -kept, axis=1)[:, -kept:]
            row, other = np.repeat(chunk, kept), others[best].ravel()
            closeness, distinct = np.take_along_axis(cosines, best, axis=1).ravel(), row != other
            parts.append(Neighbours.nearest(row[distinct], other[distinct], closeness[distinct], count))
    return Neighbours.joined(parts)


def _cells(vectors: Vectors) -> Iterator[tuple[Indices, Indices]]:
    """Spherical k-means with √n cells. Yields each cell's rows, and the rows that are near it."""
    centres = vectors[:: int(len(vectors) ** 0.5)]
    for _ in range(_CELL_FITTING_ROUNDS):
        membership = indicator(_nearest_cells(vectors, centres)[:, 0], len(centres))
        sums = membership.T.astype(np.float32) @ vectors
        centres = sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-12)
    nearest = _nearest_cells(vectors, centres)
    for cell in np.unique(nearest[:, 0]):
        yield np.flatnonzero(nearest[:, 0] == cell), np.flatnonzero(nearest == cell) // _CELLS_PROBED


def _nearest_cells(vectors: Vectors, centres: Vectors) -> Indices:
    return np.concatenate(
        [
            np.argsort(-vectors[chunk] @ centres.T, axis=1)[:, :_CELLS_PROBED].copy()
            for chunk in _chunks(np.arange(len(vectors)))
        ]
    )


def indicator(labels: Indices, count: int) -> sparse.csr_array:
    """Row i has a 1 in column `labels[i]`."""
    size = len(labels)
    return sparse.csr_array((np.ones(size, np.int64), labels, np.arange(size + 1)), shape=(size, count))


def _chunks(rows: Indices) -> Iterator[Indices]:
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        checkpoint()
        yield rows[start : start + _ROWS_AT_ONCE]
