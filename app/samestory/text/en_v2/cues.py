"""A token's alias and role."""

import re

from samestory.text.en_v1.words import fold
from samestory.text.en_v2.places import PLACES
from samestory.text.pipeline import Cue, Kind, Role

_ALIAS_LETTERS = 5
_YEAR = re.compile(r"(?:19|20)\d\d")
_ROLE_WORDS = {
    Role.SERIES: """
        # act book chapter day edition ep episode game gameweek half issue leg lesson level matchday no number
        nr part phase pt puzzle q quarter race release round season series session stage step test v version
        vol volume week
    """,
    Role.RISE: """
        advance advanced advances climb climbed climbs firmer gain gained gains higher jump jumped jumps
        rallied rallies rally rebound rebounds rise rises rising rose soar soared soars strengthens stronger
        surge surged surges up
    """,
    Role.FALL: """
        decline declined declines dip dipped dips down drop dropped drops fall falling falls fell lower plunge
        plunged plunges retreat retreats sank sink sinks slid slide slides slip slipped slips slump slumped
        slumps tumble tumbled tumbles weakens weaker
    """,
}
_ROLES = {word: role for role, words in _ROLE_WORDS.items() for word in words.split()}


def cue_of(token: str, term: str, kind: Kind) -> Cue:
    word = fold(token).replace(".", "")
    if kind != Kind.WORD:
        return Cue(term, role_of(word, term, kind))
    place = None if token.islower() else PLACES.get("usa" if term == "usa" else word)
    alias = place or (word if is_abbreviation(token) else term[:_ALIAS_LETTERS])
    return Cue(alias, role_of(word, term, kind))


def role_of(word: str, term: str, kind: Kind) -> Role:
    if kind != Kind.NUMBER:
        return _ROLES.get(word, Role.NONE)
    return Role.YEAR if _YEAR.fullmatch(term) else Role.VERSION if term.count(".") > 1 else Role.NONE


def is_abbreviation(token: str) -> bool:
    """Its alias is its letters, which meet the initials of a name written out."""
    return token.isupper() and token.isascii() and len(token.replace(".", "")) <= 4
