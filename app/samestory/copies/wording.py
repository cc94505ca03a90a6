"""What an article says, in the form that coverage compares. Each part is worked out when first needed."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from samestory.boilerplate.furniture import headline_of, without_dateline
from samestory.boilerplate.notices import news_of
from samestory.boilerplate.repairs import closed_up, repaired
from samestory.records.addresses import only_link, page_of
from samestory.text.content import Content
from samestory.text.plain.words import Words, length_of, phrase_of, split_sentences, words_of

_CUT = re.compile(r"(?:\.\.\.|…)\W{0,4}$")
_STUMP = re.compile(r" (?:t|th|tha|h|ha|hav)\W{0,8}$")  # of a word that does not count
_FINISHED = re.compile(r"[.!?。！？।۔؟]\W{0,3}$")
_QUESTION = re.compile(r"[?？؟]\W{0,3}$")
_LINK = re.compile(r"https?://\S+", re.IGNORECASE)
_LONGEST_HEADLINE = 200  # characters
_SHORTEST_BODY = 15  # words; with fewer, the headline is most of the article


@dataclass(frozen=True, slots=True, eq=False)
class Statement:
    """A headline or a sentence."""

    words: Words
    pauses: tuple[int, ...]
    is_cut: bool  # it may stop in the middle, even of a word
    is_question: bool

    @classmethod
    def of(cls, text: str, is_last: bool = False) -> "Statement":
        end = text[-8:]
        is_cut = _CUT.search(end) is not None or (is_last and not _FINISHED.search(end))
        return cls(
            *phrase_of(_STUMP.sub("", text) if is_cut else text), is_cut, _QUESTION.search(end) is not None
        )


class _Parts(NamedTuple):
    heading: str  # the headline as written
    headline: Statement  # without words where there is none
    dateline: frozenset[str]
    sentences: dict[str, Statement]


@dataclass(frozen=True)
class Wording:
    content: Content
    own: Content  # what another article must say to cover it
    link: str | None  # the address, where the article is nothing else
    source: str | None

    @classmethod
    def of(cls, content: Content, own: Content | None = None, source: str | None = None) -> "Wording":
        """`own` is the content without the templates that a feed has shown it to have."""
        url = only_link(content.whole)
        return cls(content, own or content, url and (page_of(url) or url), source)

    @cached_property
    def tokens(self) -> frozenset[str]:
        """What stands between spaces: far cheaper than its words, and enough to rule most articles out."""
        return frozenset(repaired(self.own, self.source).whole.lower().split())

    @property
    def is_headline(self) -> bool:
        """It makes no other claim."""
        text = self.content.text
        is_brief = not text or (not self.content.title and len(text) <= _LONGEST_HEADLINE)
        return is_brief and not self.link and not self._parts.sentences

    @property
    def headline(self) -> Statement:
        return self._parts.headline

    @property
    def dateline(self) -> frozenset[str]:
        return self._parts.dateline

    @cached_property
    def sentences(self) -> tuple[Statement, ...]:
        """The news in the text."""
        return tuple(self._parts.sentences.values())

    @cached_property
    def has_body(self) -> bool:
        return _is_body(self.sentences)

    @cached_property
    def size(self) -> int:
        """The letters in its news. An article seldom covers a larger one."""
        return sum(len("".join(each.words)) for each in self._claims)

    @cached_property
    def news(self) -> frozenset[str]:
        """The distinct words that another article must have to cover this one."""
        return frozenset(word for each in self._claims for word in each.words)

    @cached_property
    def told(self) -> dict[tuple[Words, bool], Statement]:
        """All that it says, since what looks like furniture here may be news in another article."""
        content = repaired(self.content, self.source)
        lines = [content.title, *split_sentences(_LINK.sub("", content.text))]
        parts = self._parts
        others = (
            Statement.of(line) for line in lines if line != parts.heading and line not in parts.sentences
        )
        statements = (*others, self.headline, *self.sentences)
        return {(each.words, each.is_question): each for each in statements if each.words}

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(word for each in self.told.values() for word in each.words)

    @cached_property
    def places(self) -> dict[Words, list[Statement]]:
        """For each word and pair of words, the statements that have it."""
        places: dict[Words, list[Statement]] = defaultdict(list)
        for each in self.told.values():
            for key in {*pairwise(each.words), *zip(each.words)}:
                places[key].append(each)
        return dict(places)

    @property
    def _claims(self) -> tuple[Statement, ...]:
        return self.sentences if self.has_body else (self.headline, *self.sentences)

    @cached_property
    def _parts(self) -> _Parts:
        own = repaired(self.own if self.own.title else _with_heading(self.own.text), self.source)
        title, text = own.title, own.text
        news, place = news_of(text) if text else [], ""
        if news:
            place, news = without_dateline(news)
        found = {each: Statement.of(each, is_last=at == len(news)) for at, each in enumerate(news, 1)}
        sentences = {text: statement for text, statement in found.items() if statement.words}
        headline = headline_of(_LINK.sub("", title).strip(), _is_body(tuple(sentences.values())), self.source)
        return _Parts(
            headline, Statement.of(headline), frozenset(words_of(place) if place else ()), sentences
        )


def _with_heading(text: str) -> Content:
    """A text that came without a title may be a headline, or begin with one."""
    line, _, rest = closed_up(text).partition("\n")
    is_heading = not rest or not (_FINISHED.search(line[-8:]) or rest[0].islower())
    if is_heading and len(line) <= _LONGEST_HEADLINE and len(split_sentences(line)) == 1:
        return Content(line, rest)
    return Content("", text)


def _is_body(sentences: tuple[Statement, ...]) -> bool:
    return sum(length_of(each.words) for each in sentences[:_SHORTEST_BODY]) >= _SHORTEST_BODY
