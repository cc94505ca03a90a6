"""Readings of stored and arriving articles, and the vectors that are stored to spare the encoder."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from samestory.analysis.article import READ_CHARS, READ_TITLE_CHARS, Analysis
from samestory.collection.db.schema import AnyRow
from samestory.collection.index.templates import templates_of
from samestory.copies import Wording
from samestory.records.dates import Published
from samestory.scoring.judge import Judge
from samestory.scoring.levels.story import SHORT_TERMS
from samestory.scoring.reading import Reading, in_own_languages, vectors_of
from samestory.scoring.scorer import Scorer
from samestory.text.content import Content

# One more than scoring reads, so that it still sees that the article was cut.
ANALYSED_TITLE_CHARS, ANALYSED_CHARS = READ_TITLE_CHARS + 1, READ_CHARS + 1
_VECTOR = np.dtype("<f4")
_LONGEST_CACHED_WORDING = 500  # characters; a longer one is mostly ruled out unparsed, and is large if not
_WORDING_BYTES, _WORDING_BYTES_PER_CHAR = 1500, 50


class Described(NamedTuple):
    """All that a reading depends on, but for templates."""

    content: Content
    published: Published | None
    url: str | None
    source: str | None

    @classmethod
    def of(cls, row: AnyRow) -> "Described":
        """A row's text is clean, and cleaning it again could change it."""
        return cls(Content(row.title, row.text), published_of(row), row.url, row.source)


def analyses_of(scorer: Scorer, contents: Sequence[Content]) -> list[Analysis]:
    return scorer.analyse_contents(
        [Content(x.title[:ANALYSED_TITLE_CHARS], x.text[:ANALYSED_CHARS]) for x in contents]
    )


def readings_from(scorer: Scorer, described: Sequence[Described]) -> list[Reading]:
    analyses = analyses_of(scorer, [each.content for each in described])
    return in_own_languages(
        [
            Reading.of_stored(scorer, content, replace(each, published=date) if date else each, url, source)
            for (content, date, url, source), each in zip(described, analyses, strict=True)
        ]
    )


def readings_of(scorer: Scorer, rows: Sequence[AnyRow]) -> list[Reading]:
    """Of rows of the articles' table, each of which may have a `vector`."""
    readings = []
    for row, reading in zip(rows, readings_from(scorer, list(map(Described.of, rows))), strict=True):
        if (vector := getattr(row, "vector", None)) and not reading.is_unread:  # or it is another encoder's
            reading = reading.with_vector(np.frombuffer(vector, _VECTOR))
        readings.append(reading.without(templates_of(row)))
    return readings


def vectors_to_store(judge: Judge, readings: Sequence[Reading]) -> list[bytes | None]:
    """Only of the articles that are nearly always embedded."""
    longest = {"paper": SHORT_TERMS, "fast": SHORT_TERMS, "hybrid": np.inf}[judge.method]
    wanted = [
        x for x in readings if x.analysis.length < longest and not (x.analysis.is_generic or x.is_unread)
    ]
    made = dict(zip(wanted, vectors_of(wanted), strict=True))
    return [made[each].astype(_VECTOR).tobytes() if each in made else None for each in readings]


def published_of(article: AnyRow) -> Published | None:
    return Published(article.starts, article.ends) if article.dated else None


def wording_for(reading: Reading, digest: bytes) -> Wording:
    length = len(reading.content.title) + len(reading.content.text)
    if length > _LONGEST_CACHED_WORDING:
        return reading.wording()
    key = (Wording, digest, reading.templates, reading.source)
    wording: Wording | None = reading.scorer.cache.get(key)
    if wording is None:
        wording = reading.wording()
        reading.scorer.cache.put(key, wording, _WORDING_BYTES + _WORDING_BYTES_PER_CHAR * length)
    return wording
