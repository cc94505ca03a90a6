"""An article made ready for a collection. This is the slow part, so it is done before taking any lock."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property

from app.errors import InputError
from app.records.article import Article
from app.records.dates import Published
from app.scoring.analysis import READ_CHARS, READ_TITLE_CHARS, Analysis
from app.scoring.reading import Reading, address_in
from app.scoring.scorer import Scorer
from app.store.schema import AnyRow
from app.store.templates import templates_of
from app.stories.signature import digest_of
from app.text.content import Content, content_of
from app.text.language import language_of

# One more than scoring reads, so that it still sees that the article was cut.
ANALYSED_TITLE_CHARS, ANALYSED_CHARS = READ_TITLE_CHARS + 1, READ_CHARS + 1


@dataclass(frozen=True)
class Arrival:
    scorer: Scorer
    article: Article
    content: Content  # empty only for a resend that leaves both title and text out
    record: object = None
    templates: frozenset[int] = frozenset()

    @classmethod
    def of(cls, scorer: Scorer, article: Article, record: object = None) -> "Arrival":
        try:
            arrival = cls(scorer, article, content_of(article), record)
        except InputError:
            return cls(scorer, article, Content("", ""), record)
        _ = arrival.reading, arrival.language
        return arrival

    @cached_property
    def reading(self) -> Reading:
        article = self.article
        reading = _reading(self.scorer, self.content, article.published, article.url, article.source)
        return replace(reading, record_warnings=article.warnings).without(self.templates)

    @property
    def analysis(self) -> Analysis:
        return self.reading.analysis

    @cached_property
    def digest(self) -> bytes:
        return digest_of(self.content)

    @cached_property
    def language(self) -> str | None:
        return self.article.language or language_of(self.content.whole)

    def made_up_id(self) -> str:
        """For a record without one. It is the same when the record comes again."""
        origin = ascii((self.article.source, self.article.published))
        return hashlib.sha256(self.digest + origin.encode()).hexdigest()[:24]

    def span(self, now: float) -> Published:
        return self.article.published or Published(now, now)


def reading_of(scorer: Scorer, row: AnyRow) -> Reading:
    """Of a whole row of the articles' table. Its text is clean, and cleaning it again could change it."""
    reading = _reading(scorer, Content(row.title, row.text), published_of(row), row.url, row.source)
    return reading.without(templates_of(row))


def published_of(article: AnyRow) -> Published | None:
    return Published(article.starts, article.ends) if article.dated else None


def _reading(
    scorer: Scorer, content: Content, published: Published | None, url: str | None, source: str | None
) -> Reading:
    read = Content(content.title[:ANALYSED_TITLE_CHARS], content.text[:ANALYSED_CHARS])
    return Reading(scorer, content, scorer.analyse_content(read, published), address_in(content, url), source)
