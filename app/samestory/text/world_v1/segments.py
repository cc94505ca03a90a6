"""Splits text of any script into sentences and words."""

import re
import unicodedata
from collections import Counter
from functools import cache
from typing import Any

from samestory.text import en_v2
from samestory.text.content import Content
from samestory.text.en_v2.words import MAY
from samestory.text.pipeline import Language, Story
from samestory.text.world_v1.numbers import HAN_NUMBER

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_SENTENCE_END = re.compile(r"([。！？｡।॥؟۔።။។][”’」』]?) ?(?=.)")
_SCRIPT_CHARS = 600
_JAPANESE = {"HIRAGANA": "CJK", "KATAKANA": "CJK"}


def story_of(content: Content) -> Story:
    """A sentence in a script with its own full stop becomes a paragraph, which English rules can split."""
    text = content.text if content.text.isascii() else _SENTENCE_END.sub("\\1\n", content.text)
    return en_v2.EN_V2.story_of(Content(content.title, text))


def tokens_of(text: str) -> list[str]:
    """Each token is a stretch of `text`, as written."""
    tokens: list[str] = []
    for unspaced, token in _token_pattern().findall(text):
        if token:
            tokens.append(token)
        else:
            for at, part in enumerate(HAN_NUMBER.split(unspaced)):
                tokens += [part] if at % 2 else _dictionary_words(part)
    return tokens


def language_of(text: str) -> Language:
    from samestory.text import language

    opening = text[:_SCRIPT_CHARS]
    scripts = Counter(map(script_of, filter(str.isalpha, opening[:: 1 + len(opening) // 100])))
    return Language(language.language_of(text), max(scripts, key=scripts.__getitem__, default="LATIN"))


def script_of(letter: str) -> str:
    script = unicodedata.name(letter, "LATIN").replace("-", " ").partition(" ")[0]
    return _JAPANESE.get(script, script)


def _dictionary_words(run: str) -> list[str]:
    from icu4py.breakers import WordBreaker

    return list(WordBreaker(run, "root"))


@cache
def _token_pattern() -> Any:
    import regex

    letter = rf"[[\p{{L}}\p{{Nl}}\p{{No}}]--[{_UNSPACED}]]"
    return regex.compile(
        rf"([[{_UNSPACED}]&&[\p{{L}}\p{{M}}\p{{Nl}}\p{{No}}]]{{1,200}})"
        rf"|((?:[A-Z]\.){{1,4}}[A-Z]\b|{MAY}|{letter}[{letter}\p{{M}}\u200c\u200d]{{0,39}}|[\n:\"“«„：「#]"
        r"|\d{1,3}(?: \d{3}){1,3}\b|\d{1,20}(?:[.,:．٫٬]\d{1,6}){0,4})",
        regex.VERSION1,
    )
