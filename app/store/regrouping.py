"""`auto_merge`: groups the stories around an arrival again, by the rule of a batch.

Merging alone cannot take back an article that joined the wrong story before its own had begun.
"""

from collections import Counter, defaultdict
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components
from sqlalchemy import Connection, case, select, update

from app.store import membership
from app.store.collection import Collection
from app.store.guards import Guards
from app.store.ledger import Ledger
from app.store.lists import Integers
from app.store.neighbourhoods import Neighbourhood
from app.store.pair_memory import verdicts_on
from app.store.schema import articles
from app.store.stored import Member, Members
from app.stories.addresses import at_one_address
from app.stories.judge import VERDICT, Judge, support_of

_NEVER = 1e9  # a distance that no average makes up for


class Regrouping:
    """Drafted on a snapshot. The members that are not in the sample stay with most of those that are."""

    def __init__(
        self, connection: Connection, collection: Collection, judge: Judge, around: Neighbourhood
    ) -> None:
        self.collection = collection
        self._arrived = around.arrived
        members = Members(connection, collection, judge.scorer)
        self._sample = sample = around.sample(connection, collection.key, members)
        self._stories = np.array([each.story for each in sample], np.int64)
        self._guards = Guards(connection, set(self._stories.tolist()))
        left, right = np.triu_indices(len(sample), 1)
        self._verdicts = verdicts = np.zeros((len(sample), len(sample)), VERDICT)
        verdicts[left, right] = verdicts[right, left] = verdicts_on(
            judge, [x.reading for x in sample], left, right
        )
        fixed = select(articles.c.key).where(
            articles.c.key.in_([x.key for x in sample]), self._guards.is_fixed()
        )
        is_fixed = np.isin([each.key for each in sample], connection.scalars(fixed).all())
        labels = self._linkage(self._units(is_fixed), judge.threshold).tolist()
        self._groups: dict[int, list[int]] = defaultdict(list)
        votes = Counter[tuple[int, int]]()
        for place, (member, label) in enumerate(zip(sample, labels, strict=True)):
            self._groups[label].append(place)
            votes[member.story, label] += len(sample) if is_fixed[place] else 1
        self._homes: dict[int, int] = {}  # for each story, the group that keeps it
        for (story, label), _ in votes.most_common():
            self._homes.setdefault(story, label)
        self.changes_something = not len(votes) == len(self._homes) == len(self._groups)

    def commit(self, ledger: Ledger) -> None:
        """The collection must be as it was drafted on."""
        for label, places in self._groups.items():
            own = sorted((x for x, home in self._homes.items() if home == label), key=self._guards.precedence)
            story = own[-1] if own else membership.start_story(ledger)[0]
            moved = [self._sample[place] for place in places if self._sample[place].story not in own]
            followers = membership.PLACES.where(
                articles.c.copy_of.in_([each.key for each in moved]), ~self._guards.is_fixed()
            )
            copies = ledger.connection.execute(followers).all() if moved else []
            for absorbed in own[:-1]:
                membership.merge_stories(ledger, absorbed, story)
            for place in places:
                member = self._sample[place]
                if member in moved or (member.story != story and member.id in self._arrived):
                    self._answer_again(ledger, place, places, begins_story=not own)
            if moved:
                membership.move_articles(ledger, [*moved, *copies], story)

    def _units(self, is_fixed: NDArray[np.bool_]) -> Integers:
        """A number for members of one story that cannot be parted. As in a batch, reprints count as one."""
        sample = self._sample
        keys, covers = np.array([(x.key, x.copy_of or 0) for x in sample], np.int64).reshape(-1, 2).T
        tied = self._verdicts["is_reprint"] | np.outer(is_fixed, is_fixed) | np.equal.outer(keys, covers)
        for places in at_one_address([each.reading for each in sample]):
            tied[np.ix_(places, places)] = True
        tied &= np.equal.outer(self._stories, self._stories)
        return np.asarray(connected_components(tied, directed=False)[1], np.int64)

    def _linkage(self, units: Integers, threshold: float) -> Integers:
        from scipy.cluster import hierarchy  # slow to import, and most collections never need it

        if not units.any():
            return units
        distances, guards = 1 - support_of(self._verdicts["probability"]), self._guards
        for one, other in combinations(set(self._stories.tolist()), 2):
            if guards.have_editors_on_both(one, other) or guards.keep_apart(one, other):
                between = np.outer(self._stories == one, self._stories == other)
                distances[between | between.T] = _NEVER
        shares = np.equal.outer(np.arange(units.max() + 1), units) / np.bincount(units)[:, None]
        means = (shares @ distances @ shares.T)[np.triu_indices(len(shares), 1)]
        tree = hierarchy.linkage(means, "average")
        return np.asarray(hierarchy.fcluster(tree, 1 - support_of(threshold), "distance")[units])

    def _answer_again(self, ledger: Ledger, place: int, group: list[int], begins_story: bool) -> None:
        """An answer of `new` that the caller has been given stands."""
        member: Member = self._sample[place]
        row = update(articles).where(articles.c.key == member.key)
        others = [each for each in group if each != place]
        if begins_story and place == min(group, key=lambda each: bool(self._sample[each].copy_of)):
            ledger.connection.execute(row.values(relation="new", copy_of=None, match=None, probability=None))
        elif others:
            chances = self._verdicts["probability"][place, others]
            if member.id not in self._arrived or place == group[0]:
                row = row.where(articles.c.relation != "new")
            relation = case((articles.c.relation == "new", "same_event"), else_=articles.c.relation)
            match = self._sample[others[chances.argmax()]].id
            ledger.connection.execute(
                row.values(relation=relation, match=match, probability=float(chances.max()))
            )
