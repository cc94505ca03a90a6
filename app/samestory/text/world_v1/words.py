"""Reduces a word of any language to the term that is compared."""

from samestory.text.en_v2 import words as english
from samestory.text.pipeline import Kind
from samestory.text.world_v1.calendars import calendar_words
from samestory.text.world_v1.numbers import han_number_of, number_of
from samestory.text.world_v1.stems import fold, stem

_BREAKS = frozenset('\n:"“«„：「')
_LONGEST_PARTICLE = 3
_HIRAGANA = ("\u3040", "\u309f")


def term_of(token: str) -> tuple[str, Kind]:
    """The lexicon adds the stop words of other languages: those that it finds in most articles."""
    if token in _BREAKS:
        return token, Kind.BREAK
    if token[0].isdecimal():
        return number_of(token), Kind.NUMBER
    if number := han_number_of(token):
        return number, Kind.NUMBER
    if token.isascii() and (found := english.term_of(token))[1] != Kind.WORD:
        return found
    word = fold("usa" if token in english.AMERICA else token.replace(".", ""))
    if word in calendar_words():
        return calendar_words()[word]
    if len(word) <= _LONGEST_PARTICLE and _HIRAGANA[0] <= min(word) <= max(word) <= _HIRAGANA[1]:
        return word, Kind.STOP
    return stem(word), Kind.WORD
