"""Chooses the story and the original of each article of a list, as if they had come one at a time."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from samestory.copies.originals import first_cover
from samestory.records.dates import Published
from samestory.scoring.judge import Judge
from samestory.stories import policy
from samestory.stories.live.matching import Match, Matcher, Probe
from samestory.stories.live.members import ALL_TIME, MEMBERS_SAMPLED, Member, Place, Plan, Present, is_stored
from samestory.stories.live.openings import (
    LARGE_STORY,
    OPENING_MEMBERS,
    days_late,
    has_drifted,
    in_time_order,
)

_STORIES_WEIGHED = 3
_COVERS_TRIED = 16


def assign(
    judge: Judge, probes: Sequence[Probe], present: Present, named: Mapping[Probe, int], will_regroup: bool
) -> Plan:
    """`named` are the stories that the caller gave.

    A choice depends on those before it, so the pairs to score are not known beforehand. Each pass guesses
    from the pairs that it has, and notes those that it lacked. They are scored together.
    The choices before the first guess are final, and in the last pass there is no guess.
    """
    matcher, final = Matcher(judge), 0
    chooser = _Chooser(matcher, probes, present, named, 1 if will_regroup else policy.LENIENT_SHARE)
    while final < len(probes):
        matcher.score_wanted()
        chooser.joined.clear()
        for number, probe in enumerate(probes):
            if number >= final:
                chooser.places[probe.own.key] = chooser.choose(probe)
                final += matcher.is_complete
            chooser.joined[chooser.story_of(probe.own)].append(probe.own)
    return Plan(chooser.places)


class _Chooser:
    def __init__(
        self,
        matcher: Matcher,
        probes: Sequence[Probe],
        present: Present,
        named: Mapping[Probe, int],
        share: float,
    ) -> None:
        self.places: dict[int, Place] = {}
        self.joined: dict[int, list[Member]] = defaultdict(list)  # of the list, by story
        self._matcher, self._present, self._named = matcher, present, named
        self._bar = policy.bar_of(matcher.judge, share)
        self._clear_no = policy.bar_of(matcher.judge, policy.CLEAR_NO_SHARE)
        free = [each for each in probes if each not in named]
        for probe in free:
            matcher.compare(probe, probe.older, ALL_TIME)
        self._links = {
            probe: [link for link in links if not link.member.is_adrift]
            for probe, links in zip(free, matcher.links(free), strict=True)
        }
        self._followed = {probe: match for probe in free if (match := self._to_follow(probe))}
        linked = (x for probe in free if probe not in self._followed for x in self._closest_by_story(probe))
        present.expect(filter(is_stored, (*linked, *named.values())))

    def story_of(self, member: Member) -> int:
        return self.places.get(member.key, member).story

    def choose(self, probe: Probe) -> Place:
        story = self._named.get(probe)
        if story:
            sample = self._matcher.compare(probe, self._latest(story, ALL_TIME), ALL_TIME)
        else:
            sample = [self._followed[probe]] if probe in self._followed else self._best_sample(probe)
        if (match := max(sample, default=None)) is None:
            return Place(story or probe.own.key)
        story = story or self.story_of(match.member)
        cover = self._cover(probe, story, [match, *sample]) if self._matcher.is_complete else None
        return Place(story, match.member, match.probability, cover)

    def _to_follow(self, probe: Probe) -> Match | None:
        """An article follows its own page, and a reprint its original, however old."""
        links = self._links[probe]
        if probe.at_address:
            return max(self._matcher.compare(probe, probe.at_address, ALL_TIME))
        if links and links[0].is_reprint:
            return links[0]
        older = self._matcher.compare(probe, probe.older, ALL_TIME)
        return max((each for each in older if each.is_near_copy and not each.member.is_adrift), default=None)

    def _best_sample(self, probe: Probe) -> list[Match]:
        """A sample of the story must agree, or one borderline link would draw a second event in."""
        best, heaviest = [], -1.0
        for story, link in self._closest_by_story(probe).items():
            sample = self._matcher.compare(probe, [link, *self._latest(story, probe.window)], probe.window)
            votes = self._votes(sample)
            mean = sum(votes) / len(votes)
            # One yes against nothing but noes is a round-up that tells this event beside the story's own.
            is_bridged = len(votes) > 1 and votes[-2] < self._clear_no
            weight = mean * len(sample) ** policy.SIZE_EXPONENT
            is_better = mean >= self._bar and not is_bridged and weight > heaviest
            if is_better and not self._has_drifted(probe, story):
                best, heaviest = sample, weight
        return best

    def _has_drifted(self, probe: Probe, story: int) -> bool:
        if len(self._latest(story, ALL_TIME)) < LARGE_STORY:
            return False
        stored = self._present.opening_of(story) if is_stored(story) else []
        opening = in_time_order([*stored, *self.joined.get(story, ())])[:OPENING_MEMBERS]
        if not opening or (days := days_late(probe.own, opening[0])) <= 0:
            return False
        matches = self._matcher.compare(probe, opening, ALL_TIME)
        return has_drifted(self._matcher.judge, [each.probability for each in matches], days)

    def _closest_by_story(self, probe: Probe) -> dict[int, Member]:
        closest: dict[int, Member] = {}
        for link in self._links[probe]:
            closest.setdefault(self.story_of(link.member), link.member)
            if len(closest) == _STORIES_WEIGHED:
                break
        return closest

    def _latest(self, story: int, window: Published) -> list[Member]:
        members = self._present.latest_in(story, window) if is_stored(story) else []
        members = members + [each for each in self.joined.get(story, ()) if each.is_within(window)]
        return in_time_order(members)[-MEMBERS_SAMPLED:] if len(members) > MEMBERS_SAMPLED else members

    def _cover(self, probe: Probe, story: int, sample: Sequence[Match]) -> int | None:
        """A likely article that is a copy stands for its own original."""
        fellows = (each for each in probe.nearby if self.story_of(each.member) == story)
        likely = dict.fromkeys(
            each.member for each in [sample[0], *sorted([*sample, *fellows], reverse=True)]
        )
        present = self._present
        originals = present.read([self._original_of(each) for each in likely][:_COVERS_TRIED])
        return first_cover(
            present.wording(probe.own), ((each.key, present.wording(each)) for each in originals)
        )

    def _original_of(self, member: Member) -> int:
        return self.places.get(member.key, member).copy_of or member.key

    def _votes(self, sample: Sequence[Match]) -> list[float]:
        """Lowest first. An article and its copies have one vote between them."""
        by_original: dict[int, list[float]] = defaultdict(list)
        for match in sample:
            by_original[self._original_of(match.member)].append(match.support)
        return sorted([(min(each) + max(each)) / 2 for each in by_original.values()])
