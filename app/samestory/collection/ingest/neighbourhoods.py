"""Reads what is worth grouping again after some arrivals: bounded samples of the stories around them."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from sqlalchemy import Connection

from samestory.collection.db.lists import scan_each
from samestory.collection.db.schema import lookup_key
from samestory.collection.editing.settled import settled_about
from samestory.collection.index.members import AT_ONE_ADDRESS, OPENING, ORIGINALS_OF_STORY, Members
from samestory.records.addresses import is_home_page
from samestory.scoring.judge import Judge
from samestory.stories.live.matching import Probe
from samestory.stories.live.members import UNSTORED, Member, Plan, is_stored
from samestory.stories.live.regroup import Sample, regroup
from samestory.stories.policy import NEAR_SHARE

# On validation articles, more of any of these gained nothing.
_PARTNERS = 3
_NEAR_ARTICLES = 16
_LATEST, _EVEN = 6, 16  # of each story's originals
_MEMBERS_READ = 500
_UNTIL = f"{ORIGINALS_OF_STORY} AND starts <= listed.latest ORDER BY starts DESC, key DESC"
_SCANS = (
    OPENING,
    f"SELECT key AS found FROM {_UNTIL} LIMIT :latest",
    # The lowest digests are an even sample that seldom changes, so its pairs are remembered.
    f"SELECT key AS found FROM (SELECT key, digest FROM {_UNTIL} LIMIT {_MEMBERS_READ}) AS own "
    "ORDER BY digest, key LIMIT :even",
)


class Neighbourhoods:
    """One for each story that was joined, or begun near another."""

    def __init__(self, connection: Connection, members: Members, judge: Judge, assigned: Plan) -> None:
        self._connection, self._members, self._judge, self._assigned = connection, members, judge, assigned
        self._as_placed = {
            each.key: replace(each, story=place.story, copy_of=place.copy_of)
            for each in members.read(assigned.places)
            for place in [assigned.places[each.key]]
        }
        self._chosen: set[int] = set()
        self._windows: dict[int, list[Probe]] = defaultdict(list)  # by story, the arrivals that it concerns
        self._neighbours: set[tuple[int, int]] = set()

    def regrouped(self, probes: Sequence[Probe], given: Collection[Probe]) -> Plan:
        """`given` are those whose story the caller named: they regroup nothing, and vouch for its members."""
        by_story = defaultdict(list)
        for probe in probes:
            by_story[self._placed(probe.own).story].append(probe)
        for story, own in by_story.items():
            self._add(story, [each for each in own if each not in given])
        if not self._windows:
            return self._assigned
        self._chosen.update(each.own.key for story in self._windows for each in by_story.get(story, ()))
        self._chosen.update(self._stored_samples())
        settled = settled_about(self._connection, list(filter(is_stored, self._windows)))
        vouched = {**settled.vouched, **{self._placed(each.own).story: UNSTORED for each in given}}
        sample = Sample(self._judge, self._sampled(), self._neighbours)
        return regroup(sample, replace(settled, vouched=vouched), self._assigned)

    def _add(self, story: int, probes: Sequence[Probe]) -> None:
        near: dict[Member, float] = {}
        least = NEAR_SHARE * self._judge.threshold
        for other, match in (each for probe in probes for each in probe.matches.items()):
            if match.probability >= least and not other.is_adrift and self._placed(other).story != story:
                near[other] = max(near.get(other, 0), match.probability)
        for probe in probes:  # an address may have joined them before it showed itself to be a listing
            if not is_home_page(probe.own.reading.address or ""):
                sizes = Counter(self._placed(each).story for each in probe.listed_with)
                near |= {
                    x: 1
                    for x in probe.listed_with
                    if sizes[key := self._placed(x).story] > 1 and key != story
                }
        nearest = [self._placed(each) for each, _ in Counter(near).most_common(_NEAR_ARTICLES)]
        matched = [x for probe in probes if (x := self._assigned.places[probe.own.key].match)]
        partners = list(dict.fromkeys(each.story for each in nearest))[:_PARTNERS]
        if matched or partners:
            self._chosen.update(each.key for each in (*matched, *nearest))
            self._neighbours.update((min(story, each), max(story, each)) for each in partners)
            for each in (story, *partners):
                self._windows[each] += probes

    def _stored_samples(self) -> list[int]:
        """Of each story's whole life, up to the end of the windows of the arrivals that it concerns."""
        listed = [
            (story, math.ceil(max(each.window.end for each in probes)))
            for story, probes in self._windows.items()
            if is_stored(story)
        ]
        found = scan_each(self._connection, _SCANS, ("asked", "latest"), listed, latest=_LATEST, even=_EVEN)
        return list(map(int, "".join(found).split()))

    def _sampled(self) -> list[Member]:
        """In order of arrival. A copy is left to follow its original."""
        keys = {self._placed(each).copy_of or each.key for each in self._members.read(self._chosen)}
        addresses = {key for each in self._members.read(keys) if (key := lookup_key(each.reading.address))}
        keys.update(
            x.key for own in self._members.at_addresses(addresses, AT_ONE_ADDRESS).values() for x in own
        )
        found = map(self._placed, self._members.read(sorted(keys)))
        return [each for each in found if each.story in self._windows and not each.is_adrift]

    def _placed(self, member: Member) -> Member:
        return self._as_placed.get(member.key, member)
