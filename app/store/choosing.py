"""Chooses the story and the cover of each article of a list, as if they had come one at a time."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from app.records.dates import Published
from app.scoring.coverage import covers
from app.store.index import ALL_TIME
from app.store.matching import Match, Matcher, Probe
from app.store.stored import MEMBERS_SAMPLED, UNSTORED, Member
from app.stories.judge import support_of
from app.work import checkpoint

_STORIES_WEIGHED = 3
_COVERS_TRIED = 16
# A story's first reports may look unlike each other, and a split lasts until somebody merges it. Hence a
# lower bar than a batch has, and a slight lean towards the larger story. Chosen on training and validation.
_THRESHOLD_SHARE = 0.6
_SIZE_EXPONENT = 0.1
_CLEAR_NO_SHARE = 0.1


class Story(NamedTuple):
    key: int  # of one that is not stored, the key of the article that begins it
    id: str  # empty until it is stored, unless the caller has named it


class Choice(NamedTuple):
    probe: Probe  # whose `own` has the story and the cover
    match: Match | None
    was_given: bool  # by the caller


def choose_stories(matcher: Matcher, named: Mapping[Probe, Story], will_heal: bool) -> list[Choice]:
    """A choice depends on those before it, so the pairs to score are not known beforehand.

    Each pass guesses from the pairs that it has, and notes those that it lacked. They are scored together.
    The choices before the first guess are final, and in the last pass there is no guess.
    """
    chooser, final = _Chooser(matcher, named, 1 if will_heal else _THRESHOLD_SHARE), list[Choice]()
    while len(final) < len(matcher.probes):
        matcher.score_wanted()
        chooser.joined.clear()
        checkpoint()
        for place, probe in enumerate(matcher.probes):
            if place >= len(final):
                choice = chooser.choose(probe)
                if matcher.is_complete:
                    final.append(choice)
            chooser.joined[probe.own.story].append(probe.own)
    return final


class _Chooser:
    def __init__(self, matcher: Matcher, named: Mapping[Probe, Story], share: float) -> None:
        self.joined: dict[int, list[Member]] = defaultdict(list)  # of the list, by story
        self._matcher = matcher
        self._members = members = matcher.members
        self._named = named
        self._bar = float(support_of(share * matcher.judge.threshold))
        self._clear_no = float(support_of(_CLEAR_NO_SHARE * matcher.judge.threshold))
        free = [each for each in matcher.probes if each not in named]
        self._links = {
            probe: [link for link in links if not link.member.is_adrift]
            for probe, links in zip(free, matcher.links(free), strict=True)
        }
        self._followed = self._to_follow()
        linked = (x for probe in free if probe not in self._followed for x in self._closest_by_story(probe))
        members.read_latest(x for x in (*linked, *(each.key for each in named.values())) if x < UNSTORED)
        members.read_covers()

    def choose(self, probe: Probe) -> Choice:
        own, story = probe.own, self._named.get(probe)
        if story:
            sample = self._matcher.compare(probe, self._latest(story.key, ALL_TIME), ALL_TIME)
        else:
            sample = [self._followed[probe]] if probe in self._followed else self._best_sample(probe)
        match = max(sample, default=None)
        own.story, own.story_id = story or (
            (match.member.story, match.member.story_id) if match else (own.key, "")
        )
        own.copy_of = self._cover(probe, match, sample) if match and self._matcher.is_complete else None
        return Choice(probe, match, story is not None)

    def _to_follow(self) -> dict[Probe, Match]:
        """An article follows its own page, and a reprint its original, however old."""
        followed = {}
        for probe, links in self._links.items():
            if probe.at_address:
                followed[probe] = max(self._matcher.compare(probe, probe.at_address, ALL_TIME))
            elif links and links[0].is_reprint:
                followed[probe] = links[0]
        return followed | self._matcher.originals_outside_window(
            [x for x in self._links if x not in followed]
        )

    def _best_sample(self, probe: Probe) -> list[Match]:
        """A sample of the story must agree, or one borderline link would draw a second event in."""
        best, heaviest = [], -1.0
        for story, link in self._closest_by_story(probe).items():
            sample = self._matcher.compare(probe, [link, *self._latest(story, probe.window)], probe.window)
            votes = _votes(sample)
            mean = sum(votes) / len(votes)
            # One yes against nothing but noes is a round-up that tells this event beside the story's own.
            is_bridged = len(votes) > 1 and votes[-2] < self._clear_no
            weight = mean * len(sample) ** _SIZE_EXPONENT
            if mean >= self._bar and not is_bridged and weight > heaviest:
                best, heaviest = sample, weight
        return best

    def _closest_by_story(self, probe: Probe) -> dict[int, Member]:
        closest: dict[int, Member] = {}
        for link in self._links[probe]:
            closest.setdefault(link.member.story, link.member)
            if len(closest) == _STORIES_WEIGHED:
                break
        return closest

    def _latest(self, story: int, window: Published) -> list[Member]:
        members = self._members.latest_in(story, window) if story < UNSTORED else []
        members = members + [each for each in self.joined.get(story, ()) if each.is_within(window)]
        if len(members) > MEMBERS_SAMPLED:
            members.sort(key=lambda member: (member.span.start, member.key))
        return members[-MEMBERS_SAMPLED:]

    def _cover(self, probe: Probe, match: Match, sample: Sequence[Match]) -> int | None:
        """A likely article that is a copy stands for its own cover."""
        own = probe.own
        fellows = (each for each in probe.nearby if each.member.story == own.story)
        likely = dict.fromkeys(each.member for each in [match, *sorted([*sample, *fellows], reverse=True)])
        keys = [each.copy_of or each.key for each in likely][:_COVERS_TRIED]
        members, wording = self._members, self._members.wording(own)
        return next((x.key for x in members.read(keys) if covers(members.wording(x), wording)), None)


def _votes(sample: Sequence[Match]) -> list[float]:
    """Lowest first. An article and its copies have one vote between them."""
    by_original: dict[int, list[float]] = defaultdict(list)
    for match in sample:
        by_original[match.member.copy_of or match.member.key].append(match.support)
    return sorted([(min(each) + max(each)) / 2 for each in by_original.values()])
