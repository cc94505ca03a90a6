"""Groups samples of neighbouring stories again, by the rule of a batch.

Merging alone cannot take back an article that joined the wrong story before its own had begun.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, islice, pairwise, permutations

import numpy as np

from samestory.scoring.judge import Judge
from samestory.stories.addresses import at_one_address
from samestory.stories.batch.neighbours import Indices
from samestory.stories.linkage import merge_groups, support_totals, tied_together
from samestory.stories.live.members import Member, Place, Plan, is_stored
from samestory.stories.live.openings import LARGE_STORY, OPENING_MEMBERS, days_late, has_drifted
from samestory.stories.live.screening import screen
from samestory.stories.pairs import ScoredPairs

StoryPairs = Collection[tuple[int, int]]
_NEVER = -1e6  # a support that no average makes up for
_WHOLE_STORY = 16  # a sample of more members may not be all of them


@dataclass(frozen=True)
class Settled:
    """What editors have decided about some stories, which nothing automatic may go against."""

    sizes: Mapping[int, int] = field(default_factory=dict)
    edited: Collection[int] = ()
    whole: Collection[int] = ()  # a decision about these must go on applying to all their members
    vouched: Mapping[int, int] = field(default_factory=dict)  # for those who had joined by this change
    apart: StoryPairs = ()

    def holds(self, member: Member) -> bool:
        """Whether it must stay with its story, though that story may be merged."""
        is_vouched = member.joined <= self.vouched.get(member.story, -1)
        return is_vouched or member.story in self.whole or member.standing is not None

    def precedence(self, story: int) -> tuple[bool, bool, int, int]:
        """The id to keep is that of the story that an editor worked on, else the larger, else the older."""
        return story in self.edited, story in self.whole, self.sizes.get(story, 0), -story


class Sample:
    """Members in order of arrival, with their pairs screened within each story and between neighbours."""

    def __init__(self, judge: Judge, members: Sequence[Member], neighbours: StoryPairs = ()) -> None:
        self.members = members
        self.pairs = ScoredPairs(judge, [each.reading for each in members], remembers=True)
        self.stories = _places_by(each.story for each in members)
        ends = [own[np.array(np.triu_indices(len(own), 1))] for own in self.stories.values()]
        self._neighbours = [(a, b) for a, b in neighbours if a in self.stories and b in self.stories]
        ends += [_between(self.stories[one], self.stories[other]) for one, other in self._neighbours]
        self._screening = screen(self.pairs, members, np.hstack(ends))
        self._scored = tuple(self.pairs.ends)

    def groups(self, fixed: Iterable[Sequence[int]] = (), apart: StoryPairs = ()) -> list[Indices]:
        """The places of each group's members. Those in one list of `fixed` stay together."""
        texts, stories = self._texts(fixed), self.stories
        walls = [
            _between(texts[stories[one]], texts[stories[other]])
            for one, other in apart
            if one in stories and other in stories
        ]
        walls += [texts[ends] for ends in self._drifted_apart()]
        left, right = np.hstack([np.empty((2, 0), np.int64), *walls])
        starts = self._cores_joined(texts)
        never = support_totals(starts[left], starts[right], np.full(len(left), _NEVER), starts.max() + 1)
        added = never + self._screening.totals(self.pairs, texts, starts)
        labels = merge_groups(self.pairs, texts, starts, walls=added)[starts][texts]
        return list(_places_by(labels.tolist()).values())

    def closest(self, place: int, group: Indices) -> tuple[Member, float] | tuple[None, None]:
        """Of those that it was scored against, if there are any."""
        if not len(others := group[group != place]):
            return None, None
        left, right = self._scored
        known = np.intersect1d(others, np.append(right[left == place], left[right == place]))
        others = known if len(known) else others
        chances = self.pairs.score(np.full(len(others), place), others)["probability"]
        return self.members[others[chances.argmax()]], float(chances.max())

    def _cores_joined(self, texts: Indices) -> Indices:
        """A first group for each text. With each story's core as one, linkage needs few passes."""
        is_core = np.bincount(texts, ~self._screening.is_core) == 0
        groups = np.arange(len(is_core))
        for own in self.stories.values():
            core = texts[own][is_core[texts[own]]]
            groups[core] = core[:1]
        return np.unique(groups, return_inverse=True)[1]

    def _drifted_apart(self) -> Iterator[Indices]:
        """Pairs to keep apart, where a story ends long after its neighbour began and tells something else."""
        members, starts = self.members, np.array([each.span.start for each in self.members])
        timed = {story: own[starts[own].argsort(kind="stable")] for story, own in self.stories.items()}
        cases = [
            (older, newer, days, _between(older[:OPENING_MEMBERS], newer[-OPENING_MEMBERS:]))
            for one, other in self._neighbours
            for older, newer in permutations((timed[one], timed[other]))
            if len(older) + len(newer) >= LARGE_STORY
            and (days := days_late(members[newer[-1]], members[older[0]])) > 0
        ]
        if not cases:
            return
        # In one call, since a call costs as much as a hundred pairs.
        chances = iter(self.pairs.score(*np.hstack([ends for *_, ends in cases]))["probability"].tolist())
        for older, newer, days, ends in cases:
            if has_drifted(self.pairs.judge, list(islice(chances, ends.shape[1])), days):
                # Those that joined it late, while it was small, may leave for the newer one.
                is_early = np.array([days_late(members[place], members[older[0]]) <= 0 for place in older])
                yield _between(older[is_early | (len(older) > _WHOLE_STORY)], newer)

    def _texts(self, fixed: Iterable[Sequence[int]]) -> Indices:
        """In one story, these count as one text: reprints, a copy and its original, a page's versions."""
        places = {each.key: place for place, each in enumerate(self.members)}
        ties = [(places[x.key], places[x.copy_of]) for x in self.members if x.copy_of in places]
        for together in (*fixed, *at_one_address(self.pairs.readings)):
            ties += pairwise(sorted(together, key=lambda place: self.members[place].story))
        reprints = [end[self.pairs.verdicts["is_reprint"]] for end in self.pairs.ends]
        left, right = np.hstack([reprints, np.array(ties, np.int64).reshape(-1, 2).T])
        story = np.array([each.story for each in self.members])
        is_within = story[left] == story[right]
        return tied_together(len(self.members), left[is_within], right[is_within])


def regroup(sample: Sample, settled: Settled, assigned: Plan) -> Plan:
    """The plan for the arrivals, with what must change around them.

    A copy follows its original. The members that are not in the sample stay with most of those that are.
    """
    members, stories = sample.members, sample.stories
    fixed = [[x for x in own.tolist() if settled.holds(members[x])] for own in stories.values()]
    apart = [*settled.apart, *combinations(settled.edited, 2)]
    groups, is_fixed = sample.groups(fixed, apart), {x for own in fixed for x in own}
    votes = Counter[tuple[int, int]]()
    for number, group in enumerate(groups):
        for place in group.tolist():
            weight = 2 if place in is_fixed else is_stored(members[place].key)  # outvotes all of a lower one
            votes[members[place].story, number] += len(members) ** weight
    homes: dict[int, int] = {}  # for each story, the group that keeps it
    for (story, number), _ in votes.most_common():
        homes.setdefault(story, number)
    touched = {*settled.edited, *settled.whole, *settled.vouched}
    plan = Plan(dict(assigned.places), untouched=set(filter(is_stored, stories)) - touched)
    for number, group in enumerate(groups):
        theirs = {members[place].story for place in group.tolist()}
        *absorbed, story = sorted((x for x in theirs if homes[x] == number), key=settled.precedence) or [
            ~number
        ]
        plan.absorbed.update(dict.fromkeys(absorbed, story))
        together = {members[place].key for place in group.tolist()}
        for place in group.tolist():
            member, before = members[place], assigned.places.get(members[place].key)
            has_moved = member.story != story and (before or member.story not in absorbed)
            has_lost_match = (
                before and before.match and not {before.match.key, before.match.copy_of} & together
            )
            if has_moved or has_lost_match:
                match, probability = sample.closest(place, group)
                plan.places[member.key] = Place(story, match, probability, member.copy_of)
    _let_copies_follow(plan, assigned, {each.key for each in members})
    return plan


def _let_copies_follow(plan: Plan, assigned: Plan, sampled: Collection[int]) -> None:
    for key, place in assigned.places.items():
        if key not in sampled:
            original = plan.places.get(place.copy_of or 0)
            story = original.story if original else plan.absorbed.get(place.story, place.story)
            plan.places[key] = Place(story, place.match, place.probability, place.copy_of)


def _between(ones: Indices, others: Indices) -> Indices:
    """Each of the ones with each of the others, as two rows."""
    return np.array([ones.repeat(len(others)), np.tile(others, len(ones))])


def _places_by(labels: Iterable[int]) -> dict[int, Indices]:
    places = defaultdict(list)
    for place, label in enumerate(labels):
        places[label].append(place)
    return {label: np.array(own) for label, own in places.items()}
