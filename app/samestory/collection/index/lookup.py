"""Finds the stored articles that a list of articles is worth comparing with, in a few statements."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from samestory.collection.db.schema import lookup_key, source_key
from samestory.collection.index.members import AT_ONE_ADDRESS, Members
from samestory.collection.index.postings import IndexTerms, TermQuery
from samestory.copies import covers
from samestory.scoring.reading import Reading
from samestory.stories.addresses import at_one_address
from samestory.stories.live.matching import Probe
from samestory.stories.live.members import ALL_TIME, UNSTORED, Member
from samestory.stories.templates import as_witnessed

_CANDIDATES = 10  # on validation feeds, 16 gained nothing
_LATEST_OF_SOURCE = 4


class Lookup:
    """For one transaction. Each article of the list also finds those before it."""

    def __init__(self, members: Members, asking: Iterable[Member], candidates: int = _CANDIDATES) -> None:
        self.members = members
        self.probes = [Probe.of(each, members.collection.window_hours) for each in asking]
        self.terms = {probe: IndexTerms.of(probe.own.reading) for probe in self.probes}
        self.taught: set[Member] = set()  # the stored articles that have been shown to carry more templates
        self._limit = candidates
        for probe in self.probes:
            self.members.add(probe.own)
        self._find_candidates()
        if self._learn_templates():
            self._find_candidates()
        self._find_twins()
        self._find_pages()

    def find_older_originals(self) -> None:
        """A full text that comes again is a copy, however late."""
        probes = [each for each in self.probes if each.window != ALL_TIME and each.own.reading.has_full_text]
        found = self._index.reprints(list(map(self._query, probes))) if probes else []
        self.members.read(key for keys in found for key in keys)
        for probe, keys in zip(probes, found, strict=True):
            probe.older = [
                each
                for each in [*self._twins[probe], *self.members.read(keys)]
                if not each.is_within(probe.window)
                and covers(self.members.wording(each), self.members.wording(probe.own))
            ]

    def _query(self, probe: Probe) -> TermQuery:
        return TermQuery(probe.own.key, self.terms[probe], probe.own.span.start, probe.window)

    def _find_candidates(self) -> None:
        unstored = [each for each in self.probes if each.own.key >= UNSTORED]
        self._index = self.members.index(
            posting
            for each in unstored
            for posting in self.terms[each].postings(each.own.key, each.own.span.start)
        )
        worded = [each for each in self.probes if not each.own.reading.is_generic]
        found = self._index.candidates(list(map(self._query, worded)), self._limit)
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

    def _find_pages(self) -> None:
        """The later articles of the list, too, can show that an address names no one article."""
        found = self._latest_alike(self.probes, _address, self.members.at_addresses, AT_ONE_ADDRESS)
        last = {_address(probe.own.reading): [probe.own, *others] for probe, others in found.items()}
        for probe, others in found.items():
            known = list(dict.fromkeys([probe.own, *others, *last[_address(probe.own.reading)]]))
            groups = at_one_address([each.reading for each in known])
            page = {known[place] for group in groups if group[0] == 0 for place in group}
            probe.at_address = [each for each in others if each in page]
            probe.listed_with = [each for each in others if each not in page]

    def _learn_templates(self) -> bool:
        """Returns whether an article of the list is now to be looked up by other terms.

        The index finds a template that outweighs the news. A source's latest show one that only dilutes it.
        """
        titled = [each for each in self.probes if _is_titled(each.own)]
        analyses = {probe: probe.own.reading.analysis for probe in titled}
        latest = self._latest_alike(titled, _source, self.members.of_sources, _LATEST_OF_SOURCE)
        for probe in titled:
            own, found = probe.own, dict.fromkeys([*latest.get(probe, ()), *probe.candidates])
            # An article's own earlier version shows nothing: its text may have stayed under a new title.
            witnesses = [each for each in found if each.id != own.id]
            own.reading = as_witnessed(own.reading, [each.reading for each in witnesses])
            if own.reading.templates:
                self._teach(own.reading, witnesses)
        trimmed = [probe for probe in titled if probe.own.reading.analysis is not analyses[probe]]
        for probe in trimmed:
            self.terms[probe] = IndexTerms.of(probe.own.reading)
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
