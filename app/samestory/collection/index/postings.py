"""The inverted index in the database, which finds the articles worth scoring."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection, delete

from samestory.analysis.lexicon import term_key
from samestory.collection.db.lists import Integers, scan_each, with_list
from samestory.collection.db.schema import postings, vectors
from samestory.records.dates import DAY, Published
from samestory.scoring.reading import Reading
from samestory.stories.live.members import ALL_TIME
from samestory.stories.signature import signature_of
from samestory.text.plain.words import split_sentences

Posting = tuple[int, int, int, int]  # term, at, article, weight
_TERMS = 48  # of one article; changing it, or the weights, needs a new INDEX_FORMAT
_WEIGHT_SCALE = 10_000
# Read on each side of the article's time, so that a common term costs the same in any collection.
_POSTINGS_PER_SIDE = 32
_REPRINTS_PER_SENTENCE = 2
_SENTENCES, _SHORTEST_SENTENCE, _EARLY_CHARS = 2, 30, 2000
_INSERT = (
    f"INSERT INTO {postings.name} (collection, term, at, article, weight) "
    "SELECT :collection, term, at, article, weight FROM {listed}"
)
_SIDES = [
    f"SELECT at || ' ' || article || ' ' || weight AS found FROM {postings.name} "
    f"WHERE collection = :collection AND term = listed.asked AND {side} LIMIT :most"
    for side in (
        "at BETWEEN listed.earliest AND listed.moment ORDER BY at DESC, article DESC",
        "at > listed.moment AND at <= listed.latest ORDER BY at, article",
    )
]


class IndexTerms(NamedTuple):
    """What an article is found by, and looks up."""

    weights: dict[int, float]
    sentences: list[int]  # its longest early ones, each as one term: they outlast another site's furniture

    @classmethod
    def of(cls, reading: Reading) -> "IndexTerms":
        analysis, (keys, weights) = reading.analysis, signature_of(reading, _TERMS)
        early = "" if analysis.is_generic else analysis.content.text[:_EARLY_CHARS]
        longest = sorted(split_sentences(early), key=len, reverse=True)[:_SENTENCES] if early else []
        sentences = [term_key(f"\n{each}") for each in longest if len(each) >= _SHORTEST_SENTENCE]
        return cls(dict(zip(keys.tolist(), weights.tolist(), strict=True)), sentences)

    def postings(self, article: int, starts: float) -> list[Posting]:
        at, entries = math.floor(starts), self.weights | dict.fromkeys(self.sentences, 0)
        return [(term, at, article, math.ceil(weight * _WEIGHT_SCALE)) for term, weight in entries.items()]


class TermQuery(NamedTuple):
    key: int  # of the asking article. It finds no unstored one whose key is as high
    terms: IndexTerms
    at: float
    window: Published


def add_postings(connection: Connection, collection: int, rows: Iterable[Posting]) -> None:
    if ordered := sorted(rows):
        with_list(connection, _INSERT, ("term", "at", "article", "weight"), ordered, collection=collection)


def remove_from_index(connection: Connection, articles: list[int]) -> None:
    for table in (postings, vectors):
        connection.execute(delete(table).where(table.c.article.in_(articles)))


class Index:
    """Answers as it would if the `unstored` postings were in the database too."""

    def __init__(self, connection: Connection, collection: int, unstored: Iterable[Posting]) -> None:
        self._connection = connection
        self._collection = collection
        self._unstored = np.array(sorted(unstored), np.int64).reshape(-1, 4)

    def candidates(self, questions: Sequence[TermQuery], limit: int) -> list[list[int]]:
        """Keys of the articles that share the most weight in terms, best first. A few may miss the window."""
        sizes = [len(each.terms.weights) for each in questions]
        scans = [
            (term, *bounds)
            for each in questions
            # A bare date is indexed at its midnight.
            for bounds in [
                (int(each.at // 1), int((each.window.start - DAY) // 1), math.ceil(each.window.end))
            ]
            for term in each.terms.weights
        ]
        askers = np.repeat([each.key for each in questions], sizes)
        scan, article, weight = self._nearest(scans, askers, _POSTINGS_PER_SIDE)
        own = np.array([weight for each in questions for weight in each.terms.weights.values()])
        # The bundle knows how rare a term is in news, but not that this feed is full of it.
        own *= np.log(2 + 2 * _POSTINGS_PER_SIDE / (np.bincount(scan, minlength=len(scans)) + 1))
        products, found = own[scan] * weight, []
        ends = scan.searchsorted(np.cumsum(sizes)).tolist()
        for start, end in zip([0, *ends], ends, strict=False):
            keys, places = np.unique(article[start:end], return_inverse=True)
            shared = np.bincount(places, products[start:end])
            found.append(keys[shared.argsort(kind="stable")[: -limit - 1 : -1]].tolist())
        return found

    def reprints(self, questions: Sequence[TermQuery]) -> list[list[int]]:
        """Keys of the latest articles, of any time, that share one of its longest sentences."""
        start, end = int(ALL_TIME.start), int(ALL_TIME.end)
        scans = [(term, end, start, end) for each in questions for term in each.terms.sentences]
        owners = np.repeat(np.arange(len(questions)), [len(each.terms.sentences) for each in questions])
        askers = np.array([each.key for each in questions])[owners]
        scan, article, _ = self._nearest(scans, askers, _REPRINTS_PER_SENTENCE)
        return [article[owners[scan] == place].tolist() for place in range(len(questions))]

    def _nearest(
        self, scans: Sequence[tuple[int, ...]], askers: Integers, most: int
    ) -> tuple[Integers, Integers, Integers]:
        """The scan, article and weight of the `most` postings on each side of each scan's moment."""
        distinct = sorted(set(scans))
        names, values = ("asked", "moment", "earliest", "latest"), {"collection": self._collection}
        texts = scan_each(self._connection, _SIDES, names, distinct, most=most, **values)
        counts = np.array([each.count(" ") // 3 for each in texts], np.int64)
        stored = np.fromstring("".join(texts), np.int64, sep=" ").reshape(-1, 3)
        places = {each: place for place, each in enumerate(distinct)}
        same = np.array([places[each] for each in scans], np.int64)
        stored_scan, stored_rows = _runs((np.cumsum(counts) - counts)[same], counts[same])

        term, moment, earliest, latest = np.array(scans, np.int64).reshape(-1, 4).T
        first, end = (self._unstored[:, 0].searchsorted(term, side) for side in ("left", "right"))
        scan, rows = _runs(first, end - first)
        _, at, article, _ = self._unstored[rows].T
        kept = (article < askers[scan]) & (at >= earliest[scan]) & (at <= latest[scan])

        scan = np.concatenate([stored_scan, scan[kept]])
        at, article, weight = np.concatenate([stored[stored_rows], self._unstored[rows[kept], 1:]]).T
        is_after = at > moment[scan]
        side, sign = 2 * scan + is_after, 2 * is_after - 1
        order = np.lexsort((sign * article, sign * at, side))
        order = order[np.arange(len(order)) - side[order].searchsorted(side[order]) < most]
        return scan[order], article[order], weight[order]


def _runs(starts: Integers, counts: Integers) -> tuple[Integers, Integers]:
    """Every index of these runs, beside the number of its run."""
    run = np.repeat(np.arange(len(counts)), counts)
    return run, np.arange(len(run)) + (starts - np.cumsum(counts) + counts)[run]
