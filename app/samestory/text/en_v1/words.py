"""Splits text into words and reduces each to the term that is compared."""

import re
import unicodedata
from threading import local

import Stemmer

from samestory.text.en_v1 import wordlists
from samestory.text.pipeline import Kind

# Sentence ends are tokens too: a capital that follows one says nothing about names.
_TOKEN = re.compile(r"[^\W\d_\u3040-\u9fff]{1,40}|[\n:\"“]|\d{1,20}(?:[.,:]\d{1,6}){0,4}|[\u3040-\u9fff]")
_BREAKS = frozenset('\n:"“')
_THOUSANDS = re.compile(r",(?=\d{3}\b)")
_UNDECOMPOSED = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i"}
)
_LAST_LATIN_LETTER = "\u024f"
_stemmers = local()  # a Stemmer must not be shared between threads


def tokens_of(text: str) -> list[str]:
    return _TOKEN.findall(text)


def fold(word: str) -> str:
    """Lower case without accents."""
    if word.isascii():
        return word.lower()
    letters = unicodedata.normalize("NFKD", word).casefold().translate(_UNDECOMPOSED)
    return "".join(letter for letter in letters if not unicodedata.combining(letter)) or word


def term_of(token: str) -> tuple[str, Kind]:
    if token in _BREAKS:
        return token, Kind.BREAK
    if token[0].isdecimal():
        number = _THOUSANDS.sub("", token)
        return (number.rstrip("0").rstrip(".") or "0" if "." in number else number), Kind.NUMBER
    word = fold(token)
    if word in wordlists.NUMBERS:
        return wordlists.NUMBERS[word], Kind.NUMBER
    if word in wordlists.WEEKDAYS:
        return wordlists.WEEKDAYS[word], Kind.WEEKDAY
    if word in wordlists.MONTHS:
        return wordlists.MONTHS[word], Kind.MONTH
    if word in wordlists.STOP_WORDS:
        return word, Kind.STOP
    return stem(word), Kind.WORD


def is_foreign(token: str, kind: Kind) -> bool:
    return token.lower() in wordlists.FOREIGN_WORDS or (
        kind == Kind.WORD and fold(token)[0] > _LAST_LATIN_LETTER
    )


def stem(word: str) -> str:
    if not hasattr(_stemmers, "english"):
        _stemmers.english = Stemmer.Stemmer("english", 0)
    return str(_stemmers.english.stemWord(word))
