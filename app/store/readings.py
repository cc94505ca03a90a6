"""Readings of stored and arriving articles, and the vectors that are stored to spare the encoder."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from app.records.dates import Published
from app.scoring.analysis import READ_CHARS, READ_TITLE_CHARS, Analysis
from app.scoring.coverage import Wording
from app.scoring.reading import Reading, address_in
from app.scoring.scorer import Scorer
from app.store.schema import AnyRow
from app.store.templates import templates_of
from app.stories.judge import Judge
from app.text.content import Content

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


def reading_from(
    scorer: Scorer, article: Described, analysis: Analysis, vector: bytes | None = None
) -> Reading:
    content, published, url, source = article
    if published or vector:
        analysis = replace(
            analysis, published=published, vector=np.frombuffer(vector, _VECTOR) if vector else None
        )
    return Reading(scorer, content, analysis, address_in(content, url), source)


def readings_of(scorer: Scorer, rows: Sequence[AnyRow]) -> list[Reading]:
    """Of rows of the articles' table, each of which may have a `vector`."""
    described = list(map(Described.of, rows))
    analyses = analyses_of(scorer, [each.content for each in described])
    return [
        reading_from(scorer, article, analysis, getattr(row, "vector", None)).without(templates_of(row))
        for row, article, analysis in zip(rows, described, analyses, strict=True)
    ]


def vectors_to_store(judge: Judge, analyses: Sequence[Analysis]) -> list[bytes | None]:
    """Only of the articles that the method nearly always embeds."""
    fast = judge.scorer.bundle.task("granular").settings.fast
    longest = {"paper": 0, "fast": fast.short_length if fast else 0, "hybrid": np.inf}[judge.method]
    wanted = [each for each in analyses if each.length < longest and not each.is_generic]
    made = dict(zip(wanted, judge.scorer.embeddings(wanted).astype(_VECTOR), strict=True)) if wanted else {}
    return [made[each].tobytes() if each in made else None for each in analyses]


def published_of(article: AnyRow) -> Published | None:
    return Published(article.starts, article.ends) if article.dated else None


def wording_for(reading: Reading, digest: bytes) -> Wording:
    length = len(reading.content.title) + len(reading.content.text)
    if length > _LONGEST_CACHED_WORDING:
        return reading.wording()
    key = (Wording, digest, reading.templates)
    wording: Wording | None = reading.scorer.cache.get(key)
    if wording is None:
        wording = reading.wording()
        reading.scorer.cache.put(key, wording, _WORDING_BYTES + _WORDING_BYTES_PER_CHAR * length)
    return wording
