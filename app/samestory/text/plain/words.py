"""Reads text in any script as words that no house style changes."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import regex

from samestory.text.cleaning import has_words
from samestory.text.en_v1.wordlists import NUMBERS
from samestory.text.plain import wordlists

Words = tuple[str, ...]

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_PAUSES = frozenset(',;:.!?()[]"“”„«»|–—、。،؛「」【】')
# Where a script has no spaces, each character is a word.
_TOKEN = regex.compile(
    rf"(?:(?<![^\s(])[-−](?=\d))?\d+(?:[.,:]\d+)*|[{UNSPACED}]\p{{M}}*|[[\p{{L}}\p{{M}}]--[{UNSPACED}]]+"
    rf"|[\p{{Sc}}%&+▲▼↑↓{regex.escape(''.join(sorted(_PAUSES)))}]|(?<= )-+ |(?<=\d)-(?=\p{{Lu}})",
    regex.V1,
)
# The same for text without other letters, digits or signs than these. `re` is several times as fast.
_PLAIN = re.compile("[\n -~‘’“”–—£€]*")
_PLAIN_TOKEN = re.compile(
    r"[A-Za-z]+|(?:(?<![^\s(])-(?=\d))?\d+(?:[.,:]\d+)*"
    r"|[$£€%&+,;:.!?()\[\]\"“”|–—]|(?<= )-+ |(?<=\d)-(?=[A-Z])"
)
_UNSPACED_CHARACTER = regex.compile(f"[{UNSPACED}]")
_INITIALS = regex.compile(r"\b(?:\p{L}\.){2,}")
_TWO_STOPS = re.compile(r"\.[^. ]\.")  # a quick look for those
_CONTRACTION = regex.compile(r"n['’]t\b", regex.IGNORECASE)
_BARE_CONTRACTION = re.compile(
    r"nt\b(?:(?<=[sd]nt)|(?<=\b(?:[Dd]o|[Ww]o|[Cc]a)nt)|(?<=\barent)|(?<=havent|werent))"
)
_POSSESSIVE = regex.compile(r"(?<=\p{L}) ?['’] ?[sS]\b")  # which some aggregators leave out
_SILENT = regex.compile(r"(?<=\p{L})['’](?=\p{L})|[\u064b-\u0652\u0640\u0591-\u05c7\u200c\u200d]")
_THOUSANDS = regex.compile(r",(?=\d{3}\b)")
_BRITISH = regex.compile(r"(?<=..)(?:our|is(?=e|ing|ation)|ll(?=ed|ing|er)|ence$|tre(?=s?$))")
_AMERICAN = {"our": "or", "is": "iz", "ll": "l", "ence": "ense", "tre": "ter"}
_STOP = re.compile(r"[.!?…][\"”’»)]? +|[。！？।۔؟][」”]? *|\n")
# An initial or a form of address; or `Sept. 9` and `Mich. (AP)`.
_NO_END = re.compile(
    r"\b(?:[A-Z]|Mrs?|Ms|Dr|St|Gov|Sen|Rep|Gen|Lt|Sgt|Capt|Prof)\. .$|\b[A-Z][a-z]{1,4}\. [\d(–—-]$"
)


class Phrase(NamedTuple):
    words: Words
    pauses: tuple[int, ...]  # the places of the words that follow punctuation, and both ends


def split_sentences(text: str) -> list[str]:
    ends = [0]
    for stop in _STOP.finditer(text):
        if not _NO_END.search(text, max(stop.start() - 5, 0), stop.end() + 1):
            ends.append(stop.end())
    sentences = (text[start:end].strip() for start, end in pairwise([*ends, len(text)]))
    return list(filter(has_words, sentences))


def phrase_of(text: str) -> Phrase:
    words: list[str] = []
    pauses = {0}
    text = _regular(text)
    for word in map(_word_of, (_PLAIN_TOKEN if _PLAIN.fullmatch(text) else _TOKEN).findall(text)):
        if word:
            words.append(word)
        elif word is None:
            pauses.add(len(words))
    return Phrase(tuple(words), tuple(sorted({*pauses, len(words)})))


def words_of(text: str) -> Words:
    return phrase_of(text).words


def length_of(words: Sequence[str]) -> float:
    """In words of a script with spaces, each of which is worth about two characters of one without."""
    spelt = "".join(words)
    return len(words) if spelt.isascii() else len(words) - len(_UNSPACED_CHARACTER.findall(spelt)) / 2


def has_unspaced_script(text: str) -> bool:
    return not text.isascii() and _UNSPACED_CHARACTER.search(text) is not None


def is_figure(word: str) -> bool:
    return unicodedata.numeric(word[-1], None) is not None


def reverses(words: Sequence[str]) -> bool:
    if not wordlists.REVERSALS.isdisjoint(words):
        return True
    spelt = " ".join(words)
    return any(each in spelt for each in wordlists.SPELT_REVERSALS)


def _regular(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).replace("`", "'")
    text = _BARE_CONTRACTION.sub("n't", text)
    if _TWO_STOPS.search(text):
        text = _INITIALS.sub(lambda initials: initials[0].replace(".", ""), text)
    if "'" in text or not text.isascii():
        text = _SILENT.sub("", _POSSESSIVE.sub("", _CONTRACTION.sub(" not", text)))
    return text.replace("per cent", "percent")


@lru_cache(maxsize=1 << 15)
def _word_of(token: str) -> str | None:
    """None for a pause, and empty for a word that does not count."""
    if token in _PAUSES or not token.strip("- "):
        return None
    if token[-1].isdecimal():
        digits = "".join(str(unicodedata.decimal(each, each)) for each in token)
        return _THOUSANDS.sub("", digits).removesuffix(":00").replace("−", "-")
    word = token.casefold()
    if word in wordlists.OPTIONAL:
        return ""
    known = NUMBERS.get(word) or wordlists.SYNONYMS.get(word)
    return known or _BRITISH.sub(lambda spelling: _AMERICAN[spelling[0]], word)


def changes(old: Words, new: Words) -> list[tuple[str, int, int, int, int]]:
    return [
        each for each in SequenceMatcher(None, old, new, autojunk=False).get_opcodes() if each[0] != "equal"
    ]
