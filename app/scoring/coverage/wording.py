"""What an article says, in the form that coverage compares."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import regex

from app.records.addresses import address_of, only_link
from app.scoring.coverage.furniture import headline_of, without_dateline
from app.scoring.coverage.notices import news_of
from app.scoring.coverage.words import Words, length_of, phrase_of, split_sentences, words_of
from app.text.content import Content

_CUT = regex.compile(r"(?:\.\.\.|…)\W{0,4}$")
_FINISHED = regex.compile(r"[.!?。！？।۔؟]\W{0,3}$")
_QUESTION = regex.compile(r"[?？؟]\W{0,3}$")
_LINK = regex.compile(r"https?://\S+", regex.IGNORECASE)
_LONGEST_HEADLINE = 200  # characters
_SHORTEST_BODY = 15  # words; with fewer, the headline is most of the article


@dataclass(frozen=True, slots=True)
class Statement:
    """A headline or a sentence."""

    words: Words
    pauses: frozenset[int]
    is_cut: bool  # it may stop in the middle, even of a word
    is_question: bool

    @classmethod
    def of(cls, text: str, is_last: bool = False) -> "Statement":
        is_cut = _CUT.search(text[-8:]) is not None or (is_last and not _FINISHED.search(text[-5:]))
        return cls(*phrase_of(text), is_cut, _QUESTION.search(text[-5:]) is not None)


@dataclass(frozen=True)
class Wording:
    content: Content
    headline: Statement  # without words where there is none
    sentences: tuple[Statement, ...]  # the news in the text
    dateline: frozenset[str]
    link: str | None  # the address, where the article is nothing else

    @classmethod
    def of(cls, content: Content) -> "Wording":
        title, text = content.title, content.text
        if url := only_link(content.whole):
            return cls(content, Statement.of(""), (), frozenset(), address_of(url) or url)
        if not title:
            title, text = _with_heading(text)
        news, place = news_of(text) if text else [], ""
        if news:
            place, news[0] = without_dateline(news[0])
        statements = (Statement.of(each, is_last=at == len(news)) for at, each in enumerate(news, 1))
        sentences = tuple(each for each in statements if each.words)
        headline = headline_of(_LINK.sub("", title).strip(), _is_body(sentences))
        return cls(content, Statement.of(headline), sentences, frozenset(words_of(place)), None)

    @cached_property
    def size(self) -> int:
        """The letters in its news. An article seldom covers a larger one."""
        return sum(len(word) for each in self._claims for word in each.words)

    @cached_property
    def has_body(self) -> bool:
        return _is_body(self.sentences)

    @cached_property
    def news(self) -> frozenset[str]:
        """The distinct words that another article must have to cover this one."""
        return frozenset(word for each in self._claims for word in each.words)

    @cached_property
    def told(self) -> tuple[Statement, ...]:
        """All that it says, since what looks like furniture here may be news in another article."""
        lines = [self.content.title, *split_sentences(_LINK.sub("", self.content.text))]
        own = (self.headline, *self.sentences)
        return tuple(dict.fromkeys((*own, *(each for each in map(Statement.of, lines) if each.words))))

    @cached_property
    def statements(self) -> frozenset[Statement]:
        return frozenset((self.headline, *self.sentences))

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(word for each in self.told for word in each.words)

    @cached_property
    def places(self) -> dict[Words, list[int]]:
        """For each word and pair of words, which of `told` have it."""
        places: dict[Words, list[int]] = defaultdict(list)
        for place, each in enumerate(self.told):
            for key in {*pairwise(each.words), *zip(each.words)}:
                places[key].append(place)
        return dict(places)

    @property
    def _claims(self) -> tuple[Statement, ...]:
        return self.sentences if self.has_body else (self.headline, *self.sentences)


def _with_heading(text: str) -> tuple[str, str]:
    """A text that came without a title may be a headline, or begin with one."""
    line, _, rest = text.partition("\n")
    is_heading = not rest or not (_FINISHED.search(line) or rest[0].islower())
    if is_heading and len(line) <= _LONGEST_HEADLINE and len(split_sentences(line)) == 1:
        return line, rest
    return "", text


def _is_body(sentences: tuple[Statement, ...]) -> bool:
    return sum(length_of(each.words) for each in sentences[:_SHORTEST_BODY]) >= _SHORTEST_BODY
