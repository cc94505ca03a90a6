"""Takes the inflection off a word, knowing only its script."""

import re
import unicodedata
from threading import local

import Stemmer

from samestory.text.en_v1.words import fold as fold_latin
from samestory.text.world_v1.segments import script_of

# One language's stemmer serves its script: the cut that follows catches the endings of the others.
_STEMMERS = {
    "LATIN": "english",
    "CYRILLIC": "russian",
    "GREEK": "greek",
    "DEVANAGARI": "hindi",
    "TAMIL": "tamil",
    "ARMENIAN": "armenian",
}
_ALPHABETS = ("LATIN", "CYRILLIC", "GREEK", "ARMENIAN", "GEORGIAN")
UNINFLECTED = ("CJK", "THAI", "LAO", "KHMER", "MYANMAR")
_STEM_LETTERS = 6
_LAST_VOWELS = re.compile(r"(?<=...)[aeiouy]+$")
_POINTS = re.compile("[\u0591-\u05c7\u0640\u064b-\u065f\u0670\u200c\u200d]")
_ARABIC_VARIANTS = str.maketrans("أإآٱىیےکۀ", "اااايييكه")
_AFFIXES = {
    "ARABIC": re.compile("^(?:[وف]?(?:[بك]?ال|لل)|و(?=....))(?=..)|(?<=...)(?:ات|ها|ية|يه|[ةهي])$"),
    "HEBREW": re.compile("^[וש]?[בלה]?(?=...)|(?<=...)(?:ים|ות)$"),
    "HANGUL": re.compile(
        "(?<=..)(?:에서는?|으로|에게|부터|까지|했다|한다|하는|했으며|됐다|[은는이가을를의에와과도로])$"
    ),
}
_stemmers = local()  # a Stemmer must not be shared between threads


def fold(word: str) -> str:
    """Lower case, without the accents and vowel points that writers leave out."""
    if word.isascii():
        return word.lower()
    word = _POINTS.sub("", unicodedata.normalize("NFKC", word)) or word
    if script_of(word[0]) in ("LATIN", "GREEK"):
        return fold_latin(word)
    return word.casefold().replace("ё", "е").translate(_ARABIC_VARIANTS)


def stem(word: str) -> str:
    """Of a folded word. Alphabets are written in Latin letters, so that a name is one term in all of them."""
    script = "LATIN" if word.isascii() else script_of(word[0])
    if script in UNINFLECTED:
        return word
    word = uninflected(word, script)
    if script in _ALPHABETS:
        return _LAST_VOWELS.sub("", (in_latin_letters(word) or word)[:_STEM_LETTERS])
    return word[:_STEM_LETTERS]


def uninflected(word: str, script: str) -> str:
    if script in _AFFIXES:
        return _AFFIXES[script].sub("", word)
    if language := _STEMMERS.get(script):
        if not hasattr(_stemmers, language):
            setattr(_stemmers, language, Stemmer.Stemmer(language, 0))
        return str(getattr(_stemmers, language).stemWord(word)) or word
    return word


def in_latin_letters(word: str) -> str:
    if word.isascii():
        return word
    from anyascii import anyascii

    return "".join(filter(str.isalpha, anyascii(word).lower()))
