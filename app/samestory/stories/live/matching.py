"""Scores arrivals against the articles that were found for them, in a few calls to the scorer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from samestory.records.dates import Published
from samestory.scoring.judge import Judge
from samestory.scoring.reading import recurs
from samestory.stories.live.members import ALL_TIME, Member
from samestory.stories.pair_memory import verdicts_for


class Match(NamedTuple):
    """The closer match is the greater. Of equals, the first to arrive is the closest."""

    is_at_address: bool
    is_identical: bool
    is_reprint: bool
    is_near_copy: bool  # which is not yet to say that one covers the other
    probability: float
    earliness: int
    support: float
    member: Member


@dataclass(eq=False)
class Probe:
    """One article of the list."""

    own: Member
    window: Published
    at_address: list[Member] = field(default_factory=list)  # the articles that are its page, as it was then
    listed_with: list[Member] = field(default_factory=list)  # the others at an address that lists many
    candidates: list[Member] = field(default_factory=list)
    older: list[Member] = field(default_factory=list)  # outside the window, but they cover it
    nearby: list[Match] = field(
        default_factory=list
    )  # its page and candidates, inside the window and closest first
    matches: dict[Member, Match] = field(default_factory=dict)  # all that have been scored

    @classmethod
    def of(cls, own: Member, window_hours: float | None) -> "Probe":
        window = ALL_TIME
        if window_hours is not None:
            window = Published(own.span.start - window_hours * 3600, own.span.end + window_hours * 3600)
        return cls(own, window)


class Matcher:
    def __init__(self, judge: Judge) -> None:
        self.judge = judge
        self._wanted: dict[tuple[Probe, Member], None] = {}

    def links(self, probes: Sequence[Probe]) -> list[list[Match]]:
        """For each, the similar articles inside its window, closest first."""
        for probe in probes:
            self.compare(probe, probe.at_address, ALL_TIME)
            self.compare(probe, probe.candidates, probe.window)
        self.score_wanted()
        for probe in probes:
            probe.nearby = sorted(
                self.compare(probe, [*probe.at_address, *probe.candidates], probe.window), reverse=True
            )
        threshold = self.judge.threshold
        return [[x for x in probe.nearby if x.is_near_copy or x.probability >= threshold] for probe in probes]

    def closest(self, probe: Probe, others: Sequence[Member]) -> Match | None:
        """Whatever the window."""
        self.compare(probe, others, ALL_TIME)
        self.score_wanted()
        return max(self.compare(probe, others, ALL_TIME), default=None)

    def compare(self, probe: Probe, others: Iterable[Member], window: Published) -> list[Match]:
        """Leaves out those that have not been scored yet, and notes them for `score_wanted`."""
        matches, start, end = [], window.start, window.end
        for other in dict.fromkeys(others):
            if other.span.end < start or other.span.start > end:
                continue
            if match := probe.matches.get(other):
                matches.append(match)
            elif not other.reading.is_generic or other in probe.at_address:
                self._wanted[probe, other] = None
        return matches

    @property
    def is_complete(self) -> bool:
        """Whether `compare` has left nothing out."""
        return not self._wanted

    def score_wanted(self) -> None:
        if not self._wanted:
            return
        wanted, self._wanted = self._wanted, {}
        pairs = ((x.own.reading, other.reading.without(x.own.reading.templates)) for x, other in wanted)
        verdicts = verdicts_for(self.judge, pairs)
        columns = (
            verdicts[name].tolist() for name in ("probability", "support", "is_near_copy", "is_reprint")
        )
        for (probe, other), chance, support, is_near_copy, is_reprint in zip(wanted, *columns, strict=True):
            is_twin = other.digest == probe.own.digest and not recurs(probe.own.reading, other.reading)
            if is_here := other in probe.at_address:
                chance = support = 1.0
            probe.matches[other] = Match(
                is_here,
                is_twin,
                is_reprint or is_twin,
                is_near_copy or is_twin,
                chance,
                -other.key,
                support,
                other,
            )
