"""An article made ready for a collection."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from app.errors import InputError
from app.records.article import Article
from app.records.dates import Published
from app.scoring.reading import Reading
from app.scoring.scorer import Scorer
from app.store.readings import Described, analyses_of, reading_from
from app.stories.signature import digest_of
from app.text.content import Content, content_of
from app.text.language import language_of


@dataclass(frozen=True)
class Arrival:
    scorer: Scorer
    article: Article
    content: Content
    record: object = None
    templates: frozenset[int] = frozenset()
    fault: InputError | None = None  # it has no words, which only a resend may leave out

    @classmethod
    def of(cls, scorer: Scorer, article: Article, record: object = None) -> "Arrival":
        try:
            return cls(scorer, article, content_of(article), record)
        except InputError as error:
            return cls(scorer, article, Content("", ""), record, fault=error.with_traceback(None))

    @property
    def described(self) -> Described:
        return Described(self.content, self.article.published, self.article.url, self.article.source)

    @cached_property
    def reading(self) -> Reading:
        reading = reading_from(self.scorer, self.described, analyses_of(self.scorer, [self.content])[0])
        if self.article.warnings:
            reading = replace(reading, record_warnings=self.article.warnings)
        return reading.without(self.templates)

    @cached_property
    def digest(self) -> bytes:
        return digest_of(self.content)

    @cached_property
    def language(self) -> str | None:
        return self.article.language or language_of(self.content.whole)

    def own_id(self, may_make_one: bool) -> str:
        """One that is made is the same when the record comes again. Raises InputError."""
        if given := self.article.id or self.article.url:
            return given
        if self.fault:  # the graver one
            raise self.fault
        if not may_make_one:
            raise InputError("missing_id", "an article needs an `id`, `guid`, `url` or `link`")
        origin = ascii((self.article.source, self.article.published))
        return hashlib.sha256(self.digest + origin.encode()).hexdigest()[:24]

    def span(self, now: float) -> Published:
        return self.article.published or Published(now, now)


def read_ahead(scorer: Scorer, arrivals: Sequence[Arrival]) -> None:
    """The slow part, so it is done for many at once, and before waiting for any lock."""
    worded = [each for each in arrivals if not each.fault]
    analyses_of(scorer, [each.content for each in worded])  # into the cache
    for arrival in worded:
        _ = arrival.reading, arrival.language
