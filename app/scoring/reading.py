"""An article as it is compared for its event: its analysis, and the signs that stand beside the model."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from app.records.addresses import address_of, is_home_page, only_link
from app.records.article import Article
from app.records.dates import DAY, Published
from app.scoring.analysis import Analysis, WarningCode
from app.scoring.coverage import Wording
from app.scoring.coverage.words import length_of, words_of
from app.scoring.outline import Outline, without_passages
from app.scoring.scorer import Scorer
from app.scoring.templates import are_one_form, may_share_a_template, shared_template
from app.tasks import Task
from app.text.content import Content, content_of

_LEAST_TEMPLATE_SHARE = 0.1  # of a text
_SHORTEST_FULL_TEXT = 25  # words
_LONGEST_REPRINT_DELAY = 7 * DAY  # of a headline
_SHORTEST_RECURRENCE = 20 * 3600


@dataclass(frozen=True, eq=False)
class Reading:
    scorer: Scorer
    content: Content  # all of it
    analysis: Analysis
    address: str | None = None
    source: str | None = None
    templates: frozenset[int] = frozenset()  # keys of passages
    is_trimmed: bool = False  # whether `analysis` does without them
    record_warnings: tuple[WarningCode, ...] = ()
    link: str | None = field(init=False)  # the URL that is the whole of its text

    def __post_init__(self) -> None:
        # No cached property, whose dictionary would add a tenth to a headline's memory.
        object.__setattr__(self, "link", only_link(self.content.text or self.content.title))

    @classmethod
    def of(cls, scorer: Scorer, article: Article, task: Task = "granular") -> "Reading":
        """Raises InputError for an article without words."""
        return cls.of_many(scorer, [article], task)[0]

    @classmethod
    def of_many(cls, scorer: Scorer, articles: Sequence[Article], task: Task = "granular") -> list["Reading"]:
        readings = []
        for article, analysis in zip(articles, scorer.analyse_articles(articles, task), strict=True):
            content = content_of(article) if "truncated" in analysis.warnings else analysis.content
            address, warnings = address_in(content, article.url), article.warnings
            readings.append(cls(scorer, content, analysis, address, article.source, record_warnings=warnings))
        return readings

    @property
    def published(self) -> Published | None:
        return self.analysis.published

    @property
    def warnings(self) -> tuple[WarningCode, ...]:
        codes = [*self.analysis.warnings, *self.record_warnings]
        if self.link:
            codes.append("only_link")
        if self.is_trimmed:
            codes.append("template")
        return tuple(dict.fromkeys(codes))

    @property
    def is_bare_link(self) -> bool:
        return self.link is not None and not (self.content.title and self.content.text)

    @property
    def is_generic(self) -> bool:
        """Its words could stand for any event, so they must not link it."""
        return self.analysis.is_generic or self.is_bare_link

    @cached_property
    def has_full_text(self) -> bool:
        if self.is_generic or self.link or "title_only" in self.analysis.warnings:
            return False
        return length_of(words_of(self.analysis.content.text[:1000])) >= _SHORTEST_FULL_TEXT

    @cached_property
    def outline(self) -> Outline:
        key = (Outline, self.content)
        outline: Outline | None = self.scorer.cache.get(key)
        if outline is None:
            outline = Outline.of(self.content)
            size = 2 * sys.getsizeof(self.content.whole) + 150 * len(outline.passages) + 2000
            self.scorer.cache.put(key, outline, size)
        return outline

    def wording(self) -> Wording:
        return Wording.of(self.content, without_passages(self.content, self.templates))

    def without(self, templates: frozenset[int]) -> "Reading":
        """A few lines in a long text move no score, so they are noted without analysing it again."""
        if not templates or not (found := templates.intersection(self.outline.passages) - self.templates):
            return self
        reading = replace(self, templates=self.templates | found)
        if self.outline.size(reading.templates) < _LEAST_TEMPLATE_SHARE * self.outline.size():
            return reading
        own = without_passages(self.content, reading.templates)
        analysis = self.scorer.analyse_content(own, self.published) if own.whole else self.analysis
        return replace(reading, analysis=analysis, is_trimmed=bool(own.whole))


ReadingPair = tuple[Reading, Reading]


def address_in(content: Content, url: str | None) -> str | None:
    """Where the article is. A text that is only a link points to it, whatever page that link stood on."""
    link = only_link(content.text or content.title)
    return (link and address_of(link)) or (address_of(url) if url else None)


def own_parts(a: Reading, b: Reading) -> ReadingPair:
    """The two without a template that they share."""
    if not may_share_a_template(a.analysis.content, b.analysis.content):
        return a, b
    templates = shared_template(a.outline, b.outline)
    return a.without(templates), b.without(templates)


def are_form_letters(a: Reading, b: Reading) -> bool:
    """Such as two advisories that differ only in the product."""
    if not may_share_a_template(a.content, b.content):
        return False
    lexicon = a.scorer.bundle.task("granular").lexicon
    return are_one_form(a.outline, b.outline, lexicon, a.templates & b.templates)


def verdict_of_links(a: Reading, b: Reading) -> bool | None:
    """Whether they are one article, where a text that is only a link decides that."""
    if not (a.link or b.link):
        return None
    if a.is_bare_link and b.is_bare_link:
        return (a.address or a.link) == (b.address or b.link)
    if a.address and a.address == b.address and not is_home_page(a.address):
        return True
    return False if a.is_bare_link or b.is_bare_link else None


def recurs(a: Reading, b: Reading) -> bool:
    """Whether like words are a title that comes round again, as a daily briefing's does."""
    if not (a.published and b.published) or (a.address and a.address == b.address):
        return False
    is_own_series = bool(a.address and b.address and a.source and a.source == b.source)
    is_later = a.published.gap(b.published) > _LONGEST_REPRINT_DELAY or (
        is_own_series and abs(a.published.start - b.published.start) >= _SHORTEST_RECURRENCE
    )
    return is_later and not (a.has_full_text and b.has_full_text)
