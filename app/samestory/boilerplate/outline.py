"""An article as its title's terms and its text's passages, in any script and without a model."""

import hashlib
import re
from collections.abc import Collection
from dataclasses import dataclass

import regex

from samestory.analysis.article import READ_CHARS, READ_TITLE_CHARS
from samestory.boilerplate.furniture import headline_of
from samestory.text.content import Content
from samestory.text.en_v1.wordlists import STOP_WORDS
from samestory.text.plain.words import UNSPACED, Words, split_sentences, words_of

_TITLE = "\0"  # stands where the text quotes the title; cleaning leaves none
_SHORTEST_QUOTED_TITLE = 15  # characters
# What a template fills in: links, handles and figures. Punctuation goes with them.
_FILLING = re.compile(r"(?<![!-~])[!-~]*?[/@_][!-~]*|[^\w\s]|\d|\s")
_TERM = regex.compile(
    rf"(?=([{UNSPACED}]\p{{M}}*[{UNSPACED}]\p{{M}}*))|\b(\p{{Hangul}}{{2}})"
    rf"|([\p{{Lu}}\p{{Ll}}]{{4,}}|\b\p{{Lu}}{{3}}\b|[[\p{{Lo}}\p{{M}}]--[{UNSPACED}\p{{Hangul}}]]{{3,}})",
    regex.V1,
)
STEM_LETTERS = 5


@dataclass(frozen=True, slots=True, eq=False)
class Outline:
    title: Words  # without the outlet's name
    terms: frozenset[str]  # the beginnings of its longer words, to be looked for in a text
    passages: dict[int, str]  # in lower case, by key

    @classmethod
    def of(cls, content: Content) -> "Outline":
        headline = headline_of(content.title[:READ_TITLE_CHARS], has_body=True)
        found = ("".join(groups).lower() for groups in _TERM.findall(headline))
        terms = frozenset(word[:STEM_LETTERS].rstrip("s") for word in found if word not in STOP_WORDS)
        passages = {key_of(each): each.lower() for line in _lines(content) for each in line}
        passages.pop(key_of(""), None)
        return cls(words_of(headline), terms, passages)

    def size(self, keys: Collection[int] | None = None) -> int:
        return sum(len(self.passages[key]) for key in (self.passages if keys is None else keys))

    def text(self, keys: Collection[int] | None = None) -> str:
        return "\n".join(self.passages[key] for key in (self.passages if keys is None else keys))


def key_of(passage: str) -> int:
    """Collections store it, so it must never change."""
    letters = _FILLING.sub("", passage.lower()).encode()
    return int.from_bytes(hashlib.blake2b(letters, digest_size=8).digest())


def without_passages(content: Content, keys: Collection[int]) -> Content:
    if not keys:
        return content
    dropped = {*keys, key_of("")}
    lines = (" ".join(each for each in line if key_of(each) not in dropped) for line in _lines(content))
    text = "\n".join(filter(None, lines)).replace(_TITLE, content.title)
    return Content(content.title, text + content.text[READ_CHARS:])


def _lines(content: Content) -> list[list[str]]:
    text = content.text[:READ_CHARS]
    if len(content.title) >= _SHORTEST_QUOTED_TITLE:
        text = text.replace(content.title, _TITLE)
    return [split_sentences(line) for line in text.split("\n")]
