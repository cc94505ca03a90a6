"""Samples stored stories, to ask which are one and which members do not belong."""

from collections.abc import Sequence
from itertools import accumulate, chain, product

from sqlalchemy import Connection, bindparam, select

from samestory.collection.db.schema import articles
from samestory.collection.db.state import State
from samestory.collection.index.lookup import Lookup
from samestory.collection.index.members import Members
from samestory.scoring.judge import Judge
from samestory.stories.live.matching import Matcher
from samestory.stories.live.members import Member, Standing
from samestory.stories.live.strays import Strays, strays_among
from samestory.stories.pair_memory import verdicts_for
from samestory.stories.policy import typical

_PARTNERS = 3
_MEMBERS_LOOKED_UP = 3
_CANDIDATES = 32
_MEMBERS_COMPARED = 6
_MEMBERS_REGROUPED = 200
_TYPICAL, _ODD = 24, 16
_LATEST = (
    select(*articles.c["key", "standing"])
    .where(articles.c.story == bindparam("story"))
    .order_by(articles.c.key.desc())
    .limit(_MEMBERS_REGROUPED)
)


class Review:
    """For one transaction."""

    def __init__(self, connection: Connection, collection: State, judge: Judge) -> None:
        self._connection = connection
        self._judge = judge
        self._members = Members(connection, collection, judge.scorer)
        self._rows: dict[int, dict[int, Standing]] = {}

    def partners(self, stories: Sequence[int]) -> dict[int, list[int]]:
        """For each, the few others that it has the strongest links to."""
        asking = [member for story in stories for member in self._sample(story, _MEMBERS_LOOKED_UP)]
        probes = Lookup(self._members, asking, _CANDIDATES).probes
        links = list(zip(asking, Matcher(self._judge).links(probes), strict=True))
        found = {}
        for story in stories:
            own = chain.from_iterable(matches for member, matches in links if member.story == story)
            linked = (
                each.member.story
                for each in sorted(own, key=lambda link: -link.probability)
                if each.probability >= self._judge.threshold and not each.member.is_adrift
            )
            found[story] = [each for each in dict.fromkeys(linked) if each != story][:_PARTNERS]
        return found

    def merge_probabilities(self, pairs: Sequence[tuple[int, int]]) -> list[float]:
        samples = ([self._sample(story, _MEMBERS_COMPARED) for story in pair] for pair in pairs)
        compared = [[(a.reading, b.reading) for a, b in product(*sides)] for sides in samples]
        support = verdicts_for(self._judge, chain.from_iterable(compared))["support"]
        ends = accumulate(map(len, compared))
        return [typical(support[end - len(own) : end]) for own, end in zip(compared, ends, strict=True)]

    def splits(self, stories: Sequence[int]) -> dict[int, list[Strays]]:
        """A large story has all its pairs scored only if a few of its members already fall apart."""
        self._members.read(key for story in stories for key in self._keys(story))
        found = strays_among(self._judge, [each for story in stories for each in self._telling(story)])
        large = [story for story in found if found[story] and len(self._keys(story)) > _TYPICAL + _ODD]
        return found | strays_among(self._judge, [each for story in large for each in self._latest(story)])

    def _telling(self, story: int) -> list[Member]:
        """An even sample of its members, and those that are least like the rest."""
        members = self._latest(story)
        if len(members) <= _TYPICAL + _ODD:
            return members
        pairs = product(members, self._sample(story, _MEMBERS_COMPARED))
        verdicts = verdicts_for(self._judge, ((one.reading, other.reading) for one, other in pairs))
        likeness = verdicts["support"].reshape(len(members), -1).sum(axis=1).tolist()
        odd = sorted(range(len(members)), key=lambda place: (not members[place].is_adrift, likeness[place]))
        return [members[place] for place in sorted({*odd[:_ODD], *_spread(range(len(members)), _TYPICAL)})]

    def _latest(self, story: int) -> list[Member]:
        return self._members.read(self._keys(story))

    def _keys(self, story: int) -> dict[int, Standing]:
        """In order of arrival."""
        if story not in self._rows:
            self._rows[story] = dict(self._connection.execute(_LATEST, {"story": story}).all()[::-1])
        return self._rows[story]

    def _sample(self, story: int, count: int) -> list[Member]:
        """Spread evenly over the story's latest members."""
        keys = [key for key, standing in reversed(self._keys(story).items()) if standing != "adrift"]
        return self._members.read(_spread(keys, count))


def _spread(items: Sequence[int], count: int) -> list[int]:
    return (
        [items[place * len(items) // count] for place in range(count)] if len(items) > count else list(items)
    )
