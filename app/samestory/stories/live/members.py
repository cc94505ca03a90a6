"""Articles that are in stories or about to be, and what is planned for them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, Protocol

from samestory.copies import Wording
from samestory.records.dates import Published
from samestory.scoring.reading import Reading

ALL_TIME = Published(-1e15, 1e15)
UNSTORED = 1 << 62  # the key of a list's first article, which is later than any stored one
MEMBERS_SAMPLED = 12
# `adrift` after an edit that no longer links to the story: it can be found, but draws no article in.
# `kept` once an editor has refused a split; `given` where the caller named its story.
Standing = Literal["adrift", "kept", "given"] | None


@dataclass(frozen=True, eq=False, slots=True)
class Place:
    story: int  # of one that is not stored, the key of the arrival that began it, or a negative number
    match: "Member | None" = None
    probability: float | None = None
    copy_of: int | None = None


@dataclass(eq=False, slots=True)
class Member:
    key: int
    id: str
    story: int
    digest: bytes
    span: Published
    reading: Reading
    development: int = 0
    copy_of: int | None = None
    standing: Standing = None
    manual: bool = False
    joined: int = UNSTORED  # the change by which it came into its story

    @property
    def is_adrift(self) -> bool:
        return self.standing == "adrift"

    def is_within(self, window: Published) -> bool:
        return self.span.end >= window.start and self.span.start <= window.end


@dataclass(frozen=True)
class Plan:
    places: dict[int, Place] = field(default_factory=dict)  # by key, of the arrivals and of those that move
    absorbed: dict[int, int] = field(default_factory=dict)  # the stories that end, with their survivors
    untouched: set[int] = field(default_factory=set)  # regrouped stories in which nobody has placed anything


class Present(Protocol):
    """The stories as they are, read as they are needed."""

    def read(self, keys: Iterable[int]) -> list[Member]: ...

    def expect(self, stories: Iterable[int]) -> None:
        """A hint that `latest_in` and `opening_of` will be asked about these."""

    def latest_in(self, story: int, window: Published) -> list[Member]:
        """At most MEMBERS_SAMPLED, none of them adrift."""

    def opening_of(self, story: int) -> list[Member]:
        """Its earliest originals that are not adrift."""

    def wording(self, member: Member) -> Wording: ...


def is_stored(key: int) -> bool:
    return 0 < key < UNSTORED
