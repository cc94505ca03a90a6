"""An article made ready for a collection."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from samestory.collection.index.readings import Described, analyses_of, readings_from
from samestory.errors import InputError
from samestory.records.article import Article
from samestory.records.dates import Published
from samestory.scoring.reading import Reading
from samestory.scoring.scorer import Scorer
from samestory.stories.live.members import UNSTORED, Member
from samestory.stories.signature import digest_of
from samestory.text.content import Content, content_of
from samestory.text.language import language_of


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
        reading = readings_from(self.scorer, [self.described])[0]
        if self.article.warnings:
            reading = replace(reading, record_warnings=self.article.warnings + reading.record_warnings)
        return reading.without(self.templates)

    @cached_property
    def digest(self) -> bytes:
        return digest_of(self.content)

    @cached_property
    def sent(self) -> bytes:
        """A digest of the title and text before cleaning."""
        return self.article.digest()[:20]

    def was_sent_as(self, sent: bytes | None) -> bool:
        """Earlier releases read less of some records, and stored a shorter digest."""
        return sent in (self.sent, (self.article.earlier or self.article).digest()[:16])

    @cached_property
    def language(self) -> str | None:
        return self.article.language or language_of(self.content.whole)

    def own_id(self, may_make_one: bool) -> str:
        """One that is made is the same when the record comes again. Raises InputError."""
        if self.article.earlier:
            return Arrival.of(self.scorer, self.article.earlier).own_id(may_make_one)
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


def as_members(arrivals: Mapping[str, Arrival], now: float) -> list[Member]:
    """By id. Each is a story of its own so far."""
    return [
        Member(key, article_id, key, each.digest, each.span(now), each.reading)
        for key, (article_id, each) in enumerate(arrivals.items(), UNSTORED)
    ]


def read_ahead(arrivals: Sequence[Arrival]) -> list[Reading]:
    """Of those that have words. It is slow, so it is done for many at once, and before waiting for a lock."""
    if worded := [each for each in arrivals if not each.fault]:
        analyses_of(worded[0].scorer, [each.content for each in worded])  # into the cache
    for arrival in worded:
        _ = arrival.language
    return [each.reading for each in worded]
