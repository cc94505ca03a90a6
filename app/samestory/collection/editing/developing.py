"""Finds developments for articles that come into a story: reads its samples, and asks `develop`."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, islice, zip_longest

from sqlalchemy import Connection, select

from samestory.collection.db.ledger import Ledger
from samestory.collection.db.lists import KEYS, in_parts, scan_each
from samestory.collection.db.schema import articles
from samestory.collection.editing.membership import start_developments
from samestory.collection.index.members import ORIGINALS_OF_STORY, Members
from samestory.scoring.judge import Judge
from samestory.stories.developments import develop
from samestory.stories.live.members import Member, is_stored

_MEMBERS_READ = 500
_MEMBERS_COMPARED = 48
_LARGEST_SLIGHT = 2  # originals
_LATEST = (
    f"SELECT key || ' ' || development AS found FROM {ORIGINALS_OF_STORY} "
    f"ORDER BY key DESC LIMIT {_MEMBERS_READ}"
)
_FELLOWS = select(*articles.c["development", "key", "copy_of", "manual", "standing"]).where(
    articles.c.development.in_(KEYS)
)


class Developing:
    """Chooses on a snapshot. A development that is yet to be started has a negative number."""

    def __init__(
        self, connection: Connection, members: Members, judge: Judge, copies_follow: bool = True
    ) -> None:
        self._copies_follow = copies_follow
        self._connection, self._members, self._judge = connection, members, judge
        self.chosen: dict[int, int] = {}  # by article
        self._names: list[str] = []
        self._latest: dict[int, list[tuple[int, int]]] = {}  # by story, its originals and their developments

    def expect(self, stories: Iterable[int]) -> None:
        """Spares `choose` a statement for each of these."""
        unread = [(story,) for story in set(stories).difference(self._latest)]
        for (story,), found in zip(
            unread, scan_each(self._connection, [_LATEST], ["asked"], unread), strict=True
        ):
            numbers = list(map(int, found.split()))
            self._latest[story] = list(zip(numbers[::2], numbers[1::2], strict=True))

    def new(self, name: str = "") -> int:
        self._names.append(name)
        return -len(self._names)

    def slight(self, story: int, likely: Sequence[Member], away: Collection[int]) -> list[Member]:
        """Of the `likely` members' developments, the smallest. More reports may show them to be repeats."""
        self.expect([story])
        own = defaultdict(list)
        for key, development in self._latest[story] if len(self._latest[story]) < _MEMBERS_READ else ():
            own[development].append(key)
        near = (own[development] for development in {each.development for each in likely})
        small = (keys for keys in near if len(keys) <= _LARGEST_SLIGHT and not any(x in away for x in keys))
        return self._members.read(sorted(chain.from_iterable(small)))

    def choose(
        self,
        stories: Sequence[int],
        coming: Sequence[Member],
        likely: Sequence[Member] = (),
        away: Collection[int] = (),
        loose: Sequence[Member] = (),
    ) -> None:
        """Among the developments of these stories, which are to be one. `away` are the keys that leave them.

        `likely` are members worth comparing with, however old. Articles that bring a whole development
        along and find no other keep its id. The developments of `loose` members are never split: each
        stays, or joins the one that most of its members would.
        """
        asking = [*loose, *coming]
        known = self._samples(stories, likely, {*away, *(each.key for each in asking)})
        numbers = develop(
            self._judge, [x.reading for x in asking], [[x.reading for x in y] for y in known.values()]
        )
        targets, fates = dict(enumerate(known)), dict[int, int]()
        votes = Counter(zip((each.development for each in loose), numbers, strict=False))
        for (development, number), _ in votes.most_common():
            if development not in fates:
                fates[development] = targets.setdefault(number, development)
        for member, number in zip(loose, numbers, strict=False):
            self.chosen[member.key] = fates[member.development]
            targets.setdefault(number, fates[member.development])
        free = self._left_empty(coming, set() if self._copies_follow else set(away))
        for member, number in zip(coming, numbers[len(loose) :], strict=True):
            if number not in targets:
                targets[number] = member.development if member.development in free else self.new()
                free.discard(member.development)
            self.chosen[member.key] = targets[number]

    def start(self, ledger: Ledger) -> dict[int, int]:
        """Starts the new ones, and returns `chosen` with their keys."""
        keys = start_developments(ledger, self._names)
        return {article: keys[~each] if each < 0 else each for article, each in self.chosen.items()}

    def _samples(
        self, stories: Sequence[int], likely: Sequence[Member], away: set[int]
    ) -> dict[int, list[Member]]:
        """The developments take turns: those of the likely members first, then the latest to grow."""
        rows = [
            (x.copy_of or x.key, x.development) for x in likely if x.story in stories and is_stored(x.key)
        ]
        self.expect(stories)
        rows += sorted((row for story in stories for row in self._latest[story]), reverse=True)
        keys = defaultdict(list)
        for key, development in dict(rows).items():
            if key not in away:
                keys[development].append(key)
        turns = filter(None, chain.from_iterable(zip_longest(*keys.values())))
        samples = defaultdict(list)
        for member in self._members.read(sorted(islice(turns, _MEMBERS_COMPARED))):
            samples[member.development].append(member)
        return samples

    def _left_empty(self, coming: Sequence[Member], away: set[int]) -> set[int]:
        """The developments of the coming articles in which nothing stays."""
        empty, keys = {each.development for each in coming if each.development}, {each.key for each in coming}
        for part in in_parts(list(empty)):
            for row in self._connection.execute(_FELLOWS, {"keys": part}):
                follows = self._copies_follow and row.copy_of in keys and not (row.manual or row.standing)
                if not (follows or row.key in keys or row.key in away):
                    empty.discard(row.development)
        return empty
