"""Compares a list of articles with a collection, in a few statements and calls to the scorer."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlalchemy import Connection

from app.records.dates import Published
from app.scoring.coverage import covers
from app.scoring.reading import Reading, recurs
from app.store.arrivals import Arrival
from app.store.collection import Collection
from app.store.index import ALL_TIME, Question, Terms
from app.store.pair_memory import verdicts_for
from app.store.schema import lookup_key, source_key
from app.store.stored import UNSTORED, Member, Members
from app.stories.addresses import at_one_address
from app.stories.judge import Judge, support_of
from app.stories.templates import as_witnessed
from app.work import checkpoint

_CANDIDATES = 16
_AT_ONE_ADDRESS = 16
_LATEST_OF_SOURCE = 4


class Match(NamedTuple):
    """The closer match is the greater. Of equals, the first to arrive is the closest."""

    is_at_address: bool
    is_identical: bool
    is_reprint: bool
    is_copy: bool  # nearly the same wording, which is not yet to say that one covers the other
    probability: float
    earliness: int
    support: float
    member: Member


@dataclass(eq=False)
class Probe:
    """One article of the list."""

    own: Member
    window: Published
    terms: Terms
    at_address: list[Member] = field(default_factory=list)  # the articles that are its page, as it was then
    candidates: list[Member] = field(default_factory=list)
    nearby: list[Match] = field(default_factory=list)  # those two, inside the window and closest first
    matches: dict[Member, Match] = field(default_factory=dict)  # all that have been scored

    @classmethod
    def of(cls, own: Member, window_hours: float | None) -> "Probe":
        window = ALL_TIME
        if window_hours is not None:
            window = Published(own.span.start - window_hours * 3600, own.span.end + window_hours * 3600)
        return cls(own, window, Terms.of(own.reading.analysis))

    @property
    def question(self) -> Question:
        return Question(self.own.key, self.terms, self.own.span.start, self.window)


class Matcher:
    """For one transaction. It writes nothing."""

    @classmethod
    def for_arrivals(
        cls,
        connection: Connection,
        collection: Collection,
        judge: Judge,
        arrivals: Mapping[str, Arrival],
        now: float,
        candidates: int = _CANDIDATES,
    ) -> "Matcher":
        """By id. Each also finds those before it."""
        asking = [
            Member(key, article_id, key, "", each.digest, None, False, each.span(now), each.reading)
            for key, (article_id, each) in enumerate(arrivals.items(), UNSTORED)
        ]
        return cls(Members(connection, collection, judge.scorer), collection, judge, asking, candidates)

    def __init__(
        self,
        members: Members,
        collection: Collection,
        judge: Judge,
        asking: Iterable[Member],
        candidates: int = _CANDIDATES,
    ) -> None:
        self.judge = judge
        self.members = members
        self.probes = [Probe.of(each, collection.window_hours) for each in asking]
        self.taught: set[Member] = set()  # the stored articles that have been shown to carry more templates
        self._limit = candidates
        self._wanted: dict[tuple[Probe, Member], None] = {}
        for probe in self.probes:
            self.members.add(probe.own)
        self._find_candidates()
        if self._learn_templates():
            self._find_candidates()
        self._find_twins()
        found = self._latest_alike(self.probes, _address, self.members.at_addresses, _AT_ONE_ADDRESS)
        for probe, others in found.items():
            groups = at_one_address([probe.own.reading, *(each.reading for each in others)])
            probe.at_address = [others[place - 1] for first, *rest in groups if first == 0 for place in rest]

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
        return [[x for x in probe.nearby if x.is_copy or x.probability >= threshold] for probe in probes]

    def closest(self, others: Sequence[Member]) -> Match | None:
        """To the only article of the list, whatever the window."""
        [probe] = self.probes
        self.compare(probe, others, ALL_TIME)
        self.score_wanted()
        return max(self.compare(probe, others, ALL_TIME), default=None)

    def originals_outside_window(self, probes: Sequence[Probe]) -> dict[Probe, Match]:
        probes = [each for each in probes if each.window != ALL_TIME and each.own.reading.has_full_text]
        found = self._index.reprints([each.question for each in probes]) if probes else []
        self.members.read(key for keys in found for key in keys)
        covering = {
            probe: [
                each
                for each in [*self._twins[probe], *self.members.read(keys)]
                if not each.is_within(probe.window)
                and covers(self.members.wording(each), self.members.wording(probe.own))
            ]
            for probe, keys in zip(probes, found, strict=True)
        }
        for probe, others in covering.items():
            self.compare(probe, others, ALL_TIME)
        self.score_wanted()
        matches = {
            probe: [x for x in self.compare(probe, others, ALL_TIME) if x.is_copy and not x.member.is_adrift]
            for probe, others in covering.items()
        }
        return {probe: max(own) for probe, own in matches.items() if own}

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
        columns = (verdicts[name].tolist() for name in ("probability", "is_copy", "is_reprint"))
        supports = support_of(verdicts["probability"]).tolist()
        for (probe, other), support, chance, is_copy, is_reprint in zip(
            wanted, supports, *columns, strict=True
        ):
            is_twin = other.digest == probe.own.digest and not recurs(probe.own.reading, other.reading)
            if is_here := other in probe.at_address:
                chance = support = 1.0
            probe.matches[other] = Match(
                is_here,
                is_twin,
                is_reprint or is_twin,
                is_copy or is_twin,
                chance,
                -other.key,
                support,
                other,
            )

    def _find_candidates(self) -> None:
        unstored = [each for each in self.probes if each.own.key >= UNSTORED]
        self._index = self.members.index(
            posting for each in unstored for posting in each.terms.postings(each.own.key, each.own.span.start)
        )
        worded = [each for each in self.probes if not each.own.reading.is_generic]
        found = self._index.candidates([each.question for each in worded], self._limit)
        self.members.read(key for keys in found for key in keys)
        for probe, keys in zip(worded, found, strict=True):
            probe.candidates = self.members.read(keys)

    def _find_twins(self) -> None:
        """The index can miss an old twin whose terms are all common."""
        worded = [each for each in self.probes if not each.own.reading.is_generic]
        last = self.members.last_twins({each.own.digest for each in worded})
        known = defaultdict(list, {digest: [twin] for digest, twin in last.items()})
        self._twins = {}
        for probe in worded:
            twins = known[probe.own.digest]
            self._twins[probe] = twins[-1:]
            within = [each for each in twins if each.is_within(probe.window)]
            if twins and not within:
                within = self.members.twin_in(probe.own.digest, probe.window)
            probe.candidates += within[-1:]
            if probe.own.key >= UNSTORED:
                twins.append(probe.own)

    def _learn_templates(self) -> bool:
        """Returns whether an article of the list is now to be looked up by other terms.

        The index finds a template that outweighs the news. A source's latest show one that only dilutes it.
        """
        titled = [each for each in self.probes if _is_titled(each.own)]
        analyses = {probe: probe.own.reading.analysis for probe in titled}
        latest = self._latest_alike(titled, _source, self.members.of_sources, _LATEST_OF_SOURCE)
        for probe in titled:
            checkpoint()
            own, found = probe.own, dict.fromkeys([*latest.get(probe, ()), *probe.candidates])
            # An article's own earlier version shows nothing: its text may have stayed under a new title.
            witnesses = [each for each in found if each.id != own.id]
            own.reading = as_witnessed(own.reading, [each.reading for each in witnesses])
            if own.reading.templates:
                self._teach(own.reading, witnesses)
        trimmed = [probe for probe in titled if probe.own.reading.analysis is not analyses[probe]]
        for probe in trimmed:
            probe.terms = Terms.of(probe.own.reading.analysis)
        return bool(trimmed)

    def _teach(self, arrived: Reading, witnesses: Sequence[Member]) -> None:
        """The first articles to carry a template came before anything showed it to be one."""
        readings = [arrived, *(each.reading for each in witnesses)]
        for witness in witnesses:
            before = witness.reading
            if not (arrived.templates - before.templates).isdisjoint(before.outline.passages):
                witness.reading = as_witnessed(before, readings)
                if witness.key < UNSTORED and witness.reading.templates != before.templates:
                    self.taught.add(witness)

    def _latest_alike(
        self,
        probes: Sequence[Probe],
        value_of: Callable[[Reading], int | None],
        read: Callable[[set[int], int], dict[int, list[Member]]],
        most: int,
    ) -> dict[Probe, list[Member]]:
        """For each that has a value, the latest articles before it with the same one, latest first."""
        values = {each: value for each in probes if (value := value_of(each.own.reading)) is not None}
        known, found = read(set(values.values()), most), {}
        for probe, value in values.items():
            found[probe] = known[value][: -most - 1 : -1]
            if probe.own.key >= UNSTORED:
                known[value].append(probe.own)
        return found


def _is_titled(member: Member) -> bool:
    return bool(member.reading.content.title and member.reading.content.text)


def _address(reading: Reading) -> int | None:
    return lookup_key(reading.address)


def _source(reading: Reading) -> int | None:
    return source_key(reading.source)
