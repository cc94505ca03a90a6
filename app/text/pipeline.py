"""What a text pipeline is. Trees are fitted on its terms, so a released one never changes."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

from app.text.content import Content


class Kind(IntEnum):
    BREAK = 0
    STOP = 1
    WORD = 2
    NUMBER = 3
    WEEKDAY = 4
    MONTH = 5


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
