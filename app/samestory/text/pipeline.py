"""What a text pipeline is. Trees are fitted on its terms, so a released one never changes."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from samestory.text.content import Content


class Kind(IntEnum):
    BREAK = 0
    STOP = 1
    WORD = 2
    NUMBER = 3
    WEEKDAY = 4
    MONTH = 5


class Role(IntEnum):
    """What a token says in a headline, beside naming something."""

    NONE = 0
    SERIES = 1  # a number beside it tells the parts of a series apart: issue, round
    YEAR = 2
    VERSION = 3
    RISE = 4
    FALL = 5


class Cue(NamedTuple):
    alias: str  # ASCII, of which 8 characters count; tokens that may name the same thing share it
    role: Role = Role.NONE


class Language(NamedTuple):
    code: str | None  # None when unsure
    script: str


@dataclass(frozen=True, slots=True)
class Story:
    """What is left of an article to compare."""

    title: str
    sentences: tuple[str, ...]
    only_boilerplate: bool = False

    @property
    def whole(self) -> str:
        return "\n".join((self.title, *self.sentences)).strip()


@dataclass(frozen=True)
class Pipeline:
    name: str  # FAMILY.vN. Versions of one family keep most terms, so each can search the other's index
    story_of: Callable[[Content], Story]
    site_voice: Callable[[str], float]
    tokens_of: Callable[[str], list[str]]
    term_of: Callable[[str], tuple[str, Kind]]
    is_foreign: Callable[[str, Kind], bool]  # of a token
    generic_terms: frozenset[str]
    cue_of: Callable[[str, str, Kind], Cue] | None = None  # of a token and its term
    language_of: Callable[[str], Language] | None = None  # None: it reads English only
    # False only of a text whose tokens are those of its parts between spaces, each read alone.
    reads_across_spaces: Callable[[str], object] = lambda text: True
    stop_rarity: float = 0  # a word that the lexicon finds commoner than this is a stop word
