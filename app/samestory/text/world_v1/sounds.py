"""A word's alias is the sound of its first consonants, which a name keeps from one script to the next."""

import re

from samestory.text.en_v2.cues import is_abbreviation, role_of
from samestory.text.pipeline import Cue, Kind
from samestory.text.world_v1.segments import script_of
from samestory.text.world_v1.stems import fold, in_latin_letters, uninflected
from samestory.text.world_v1.wordlists import SERIES_WORDS

_SPELLINGS = (
    (re.compile("dzh|dj|kh"), ""),
    (re.compile("t?s?ch|t[sz]|cz|c(?=[eiy])"), "s"),
    (re.compile("x"), "ks"),
)
# Sounds that scripts do not tell apart share a letter. Vowels, and letters that stand in for them, go.
_CLASSES = str.maketrans("bfcgqzd", "ppkkkst", "aeiouyhjvw")
_REPEATS = re.compile(r"(.)\1+")
_CONSONANTS = 5
_FEWEST_CONSONANTS = 3


def cue_of(token: str, term: str, kind: Kind) -> Cue:
    word = fold(token).replace(".", "")
    role = role_of("part" if word in SERIES_WORDS else word, term, kind)
    if kind != Kind.WORD:
        return Cue(term, role)
    return Cue(word if is_abbreviation(token) else _sound_of(word), role)


def _sound_of(word: str) -> str:
    script = script_of(word[0])
    if script != "LATIN":
        word = uninflected(word, script)
    letters = sound = in_latin_letters(word)
    for spelling, plain in _SPELLINGS:
        sound = spelling.sub(plain, sound)
    sound = _REPEATS.sub(r"\1", sound.translate(_CLASSES))[:_CONSONANTS]
    return sound.upper() if len(sound) >= _FEWEST_CONSONANTS else letters[:_CONSONANTS]
