"""An article as it is compared for its event: its analysis, and the signs that stand beside the model."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from samestory.analysis.article import Analysis, WarningCode
from samestory.boilerplate.formulas import fill_one_formula
from samestory.boilerplate.furniture import headline_of
from samestory.boilerplate.names import is_source
from samestory.boilerplate.outline import Outline, without_passages
from samestory.boilerplate.placeholders import is_placeholder
from samestory.boilerplate.repairs import repaired
from samestory.boilerplate.templates import (
    are_one_form,
    is_column_title,
    is_named_in,
    may_share_a_template,
    shared_template,
)
from samestory.copies import Wording
from samestory.encoding.encoder import Vectors
from samestory.records.addresses import address_of, anchor_of, is_home_page, only_link, slug_of
from samestory.records.article import Article
from samestory.records.dates import DAY, Published
from samestory.records.warnings import RECORD_WARNINGS
from samestory.scoring.foreign import english_names, is_foreign
from samestory.scoring.scorer import Scorer
from samestory.tasks import Task
from samestory.text.content import Content, content_of
from samestory.text.plain.words import has_unspaced_script, length_of, words_of

_LEAST_TEMPLATE_SHARE = 0.1  # of a text
_SHORTEST_FULL_TEXT = 25  # words
_LONGEST_REPRINT_DELAY = 7 * DAY  # of a headline
_SHORTEST_RECURRENCE = 20 * 3600
_LONGEST_PLACEHOLDER = 1000  # characters


@dataclass(frozen=True, eq=False)
class Reading:
    scorer: Scorer
    content: Content  # all of it
    analysis: Analysis
    address: str | None = None
    source: str | None = None
    anchor: str = ""  # which of the items at that address it is
    templates: frozenset[int] = frozenset()  # keys of passages
    is_trimmed: bool = False  # whether `analysis` does without them
    record_warnings: tuple[WarningCode, ...] = ()
    english_names: tuple[int, ...] | None = None  # keys of terms; only if `auto` gave it to `world`
    link: str | None = field(init=False)  # the URL that is the whole of its text
    is_placeholder: bool = field(init=False)

    def __post_init__(self) -> None:
        # No cached property, whose dictionary would add a tenth to a headline's memory.
        object.__setattr__(self, "link", only_link(self.content.text or self.content.title))
        object.__setattr__(self, "is_placeholder", is_placeholder(self.content, self.source))

    @classmethod
    def of(cls, scorer: Scorer, article: Article, task: Task = "granular") -> "Reading":
        """Raises InputError for an article without words."""
        return cls.of_many(scorer, [article], task)[0]

    @classmethod
    def of_many(cls, scorer: Scorer, articles: Sequence[Article], task: Task = "granular") -> list["Reading"]:
        readings = []
        for article, analysis in zip(articles, scorer.analyse_articles(articles, task), strict=True):
            content = content_of(article) if "truncated" in analysis.warnings else analysis.content
            if task == "granular":
                analysis = _repaired(scorer, analysis, article.source)
            address, anchor = address_in(content, article.url), _anchor_in(content, article.url)
            readings.append(
                cls(
                    scorer,
                    content,
                    analysis,
                    address,
                    article.source and sys.intern(article.source),
                    anchor,
                    record_warnings=article.warnings,
                )
            )
        return in_own_languages(readings, task)

    @classmethod
    def of_stored(
        cls, scorer: Scorer, content: Content, analysis: Analysis, url: str | None, source: str | None
    ) -> "Reading":
        """Still to be put `in_own_languages`."""
        analysis = _repaired(scorer, analysis, source)
        return cls(scorer, content, analysis, address_in(content, url), source, _anchor_in(content, url))

    @property
    def page(self) -> str | None:
        """Its address and anchor, unless that is the front of a site."""
        is_own = self.address and (self.anchor or not is_home_page(self.address))
        return f"{self.address}{self.anchor}" if is_own else None

    @property
    def published(self) -> Published | None:
        return self.analysis.published

    @property
    def warnings(self) -> tuple[WarningCode, ...]:
        codes = [*self.analysis.warnings, *self.record_warnings]
        if self.is_placeholder:
            codes.append("only_boilerplate")
        if self.link:
            codes.append("only_link")
        if self.is_trimmed:
            codes.append("template")
        return tuple(dict.fromkeys(codes))

    @property
    def is_foreign(self) -> bool:
        return self.english_names is not None

    @property
    def is_unread(self) -> bool:
        """It needs `world`, which could not be had."""
        return "model_unavailable" in self.record_warnings

    @property
    def is_bare_link(self) -> bool:
        return self.link is not None and not (self.content.title and self.content.text)

    @property
    def is_generic(self) -> bool:
        """Its words could stand for any event, so they must not link it."""
        return self.analysis.is_generic or self.is_placeholder or self.is_bare_link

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
        return Wording.of(self.content, without_passages(self.content, self.templates), self.source)

    def without(self, templates: frozenset[int]) -> "Reading":
        """A few lines in a long text move no score, so they are noted without analysing it again."""
        if not templates or not (found := templates.intersection(self.outline.passages) - self.templates):
            return self
        reading = replace(self, templates=self.templates | found)
        if self.outline.size(reading.templates) < _LEAST_TEMPLATE_SHARE * self.outline.size():
            return reading
        own = without_passages(self.content, reading.templates)
        if not own.whole:
            return reading
        analysis = self.scorer.analyse_content(own, self.published)
        return replace(reading, analysis=_repaired(self.scorer, analysis, self.source), is_trimmed=True)

    def with_vector(self, vector: Vectors | None) -> "Reading":
        return replace(self, analysis=replace(self.analysis, vector=vector))

    def untitled(self) -> "Reading":
        text = Content("", self.analysis.content.text)
        return replace(self, analysis=self.scorer.analyse_content(text, self.published))


ReadingPair = tuple[Reading, Reading]


def in_own_languages(readings: list[Reading], task: Task = "granular") -> list[Reading]:
    """With `auto`, those that are not in English are read again by `world`."""
    if not readings or not (load_world := readings[0].scorer.world):
        return readings
    english = readings[0].scorer.bundle.task(task).lexicon
    foreign = [x for x in readings if is_foreign(x.analysis.content, english)]
    if foreign and (world := load_world()):
        again = [
            replace(each, english_names=english_names(each.analysis.content, english))
            for each in read_by(world, foreign, task)
        ]
    else:
        again = [replace(x, record_warnings=(*x.record_warnings, "model_unavailable")) for x in foreign]
    changed = dict(zip(foreign, again, strict=True))
    return [changed.get(each, each) for each in readings]


def read_by(scorer: Scorer, readings: Sequence[Reading], task: Task = "granular") -> list[Reading]:
    others = [each for each in dict.fromkeys(readings) if each.scorer is not scorer]
    again = {}
    analyses = scorer.analyse_contents([each.analysis.content for each in others], task)
    for reading, analysis in zip(others, analyses, strict=True):
        kept = [x for x in reading.analysis.warnings if x == "truncated" or x in RECORD_WARNINGS]
        analysis = replace(analysis, published=reading.published, warnings=(*analysis.warnings, *kept))
        again[reading] = replace(
            reading,
            scorer=scorer,
            analysis=_repaired(scorer, analysis, reading.source) if task == "granular" else analysis,
            record_warnings=tuple(x for x in reading.record_warnings if x in RECORD_WARNINGS),
        )
    return [again.get(each, each) for each in readings]


def pairs_read_by(scorer: Scorer, pairs: Sequence[ReadingPair], task: Task = "granular") -> list[ReadingPair]:
    sides = read_by(scorer, [side for pair in pairs for side in pair], task)
    return list(zip(sides[::2], sides[1::2], strict=True))


def deciding(scorer: Scorer, readings: Iterable[Reading]) -> Scorer:
    """`world`, if `auto` gave it any of them."""
    return next((each.scorer for each in readings if each.is_foreign), scorer)


def vectors_of(readings: Sequence[Reading]) -> list[Vectors]:
    """Each by the encoder of its own model."""
    made: dict[Reading, Vectors] = {}
    for scorer in {each.scorer for each in readings}:
        own = [each for each in readings if each.scorer is scorer and each.analysis.vector is None]
        made.update(zip(own, scorer.embeddings([x.analysis for x in own]) if own else (), strict=True))
    return [made[x] if x.analysis.vector is None else x.analysis.vector for x in readings]


def address_in(content: Content, url: str | None) -> str | None:
    """Where the article is. A text that is only a link points to it, whatever page that link stood on."""
    link = only_link(content.text or content.title)
    return (link and address_of(link)) or (address_of(url) if url else None)


def _anchor_in(content: Content, url: str | None) -> str:
    return anchor_of(only_link(content.text or content.title) or url or "")


def _repaired(scorer: Scorer, analysis: Analysis, source: str | None) -> Analysis:
    """Of the article as it was written. A format-1 bundle keeps its released probabilities."""
    content = repaired(analysis.content, source)
    if has_unspaced_script(content.title):  # the pipelines take the part with most spaces for the headline
        content = Content(headline_of(content.title, bool(content.text), source), content.text)
    if content == analysis.content or scorer.bundle.format == 1 or "truncated" in analysis.warnings:
        return analysis
    better = scorer.analyse_content(content, analysis.published)
    return replace(better, content=analysis.content)


def own_parts(a: Reading, b: Reading) -> ReadingPair:
    """The two without a template that they share, or a title that only names their column."""
    if a.content.title == b.content.title and _have_column_title(a, b):
        return a.untitled(), b.untitled()
    if not may_share_a_template(a.analysis.content, b.analysis.content):
        return a, b
    templates = shared_template(a.outline, b.outline)
    return a.without(templates), b.without(templates)


def are_form_letters(a: Reading, b: Reading) -> bool:
    """Such as two advisories that differ only in the product, or two headlines only in the company."""
    lexicon = a.scorer.bundle.task("granular").lexicon
    if may_share_a_template(a.content, b.content):
        return are_one_form(a.outline, b.outline, lexicon, a.templates & b.templates)
    return fill_one_formula(a.content, b.content, lexicon) and not (a.has_full_text and b.has_full_text)


def verdict_of_links(a: Reading, b: Reading) -> bool | None:
    """Whether they are one article, where a text that is only a link decides that."""
    if a.is_bare_link and b.is_bare_link:
        return (a.address or a.link, a.anchor) == (b.address or b.link, b.anchor)
    if a.page and a.page == b.page:
        return True
    return False if a.is_bare_link or b.is_bare_link else None


def recurs(a: Reading, b: Reading) -> bool:
    """Whether like words stand for two items, as a daily briefing's, an alert's or an error page's do."""
    if a.page and a.page == b.page:
        return False
    if _stand_in_for_others(a, b):
        return True
    if not (a.published and b.published):
        return False
    is_another_day = abs(a.published.start - b.published.start) >= _SHORTEST_RECURRENCE
    if is_another_day and a.page and b.page and a.source and a.source == b.source:
        return True
    are_at_fronts = bool(a.address and b.address) and not (a.page or b.page)
    is_later = a.published.gap(b.published) > _LONGEST_REPRINT_DELAY or (is_another_day and are_at_fronts)
    return is_later and not (a.has_full_text and b.has_full_text)


def _stand_in_for_others(a: Reading, b: Reading) -> bool:
    """One short page at two addresses whose words promise two other articles, in any language."""
    if not (a.page and b.page) or a.content.title != b.content.title:
        return False
    ours, theirs = slug_of(a.address or ""), slug_of(b.address or "")
    if min(len(ours), len(theirs)) < 2 or len(a.content.text) > _LONGEST_PLACEHOLDER:
        return False
    return not is_named_in([*ours, *theirs], a.content.whole) and not is_named_in(ours, " ".join(theirs))


def _have_column_title(a: Reading, b: Reading) -> bool:
    texts = a.analysis.content.text, b.analysis.content.text
    if not (a.content.title and all(texts)) or texts[0] == texts[1] or a.link or b.link:
        return False
    is_same_source = a.source is not None and a.source == b.source
    return is_source(a.content.title, a.source) or is_column_title(a.outline, b.outline, is_same_source)
