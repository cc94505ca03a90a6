"""`auto_merge`: groups the stories around an arrival again, by the rule of a batch.

Merging alone cannot take back an article that joined the wrong story before its own had begun.
"""

from collections import Counter, defaultdict
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, case, select, update

from app.store import membership
from app.store.collection import Collection
from app.store.guards import Guards
from app.store.ledger import Ledger
from app.store.linkage import NEVER, groups_by, ties_among, verdicts_within
from app.store.neighbourhoods import Neighbourhood
from app.store.schema import articles
from app.store.stored import Members
from app.stories.judge import Judge


class Regrouping:
    """Drafted on a snapshot. The members that are not in the sample stay with most of those that are."""

    def __init__(
        self, connection: Connection, collection: Collection, judge: Judge, around: Neighbourhood
    ) -> None:
        self.collection = collection
        self._arrived = around.arrived
        members = Members(connection, collection, judge.scorer)
        self._sample = sample = around.sample(connection, collection.key, members)
        self._guards = Guards(connection, {each.story for each in sample})
        [self._verdicts] = verdicts_within(judge, [sample])
        fixed = select(articles.c.key).where(
            articles.c.key.in_([x.key for x in sample]), self._guards.is_fixed()
        )
        is_fixed = np.isin([each.key for each in sample], connection.scalars(fixed).all())
        labels = self._labels(is_fixed, judge.threshold)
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

    def _labels(self, is_fixed: NDArray[np.bool_], threshold: float) -> list[int]:
        stories, guards = np.array([each.story for each in self._sample]), self._guards
        tied = ties_among(self._sample, self._verdicts)
        tied |= np.outer(is_fixed, is_fixed) & np.equal.outer(stories, stories)
        support = self._verdicts["support"].copy()
        for one, other in combinations(set(stories.tolist()), 2):
            if guards.have_editors_on_both(one, other) or guards.keep_apart(one, other):
                between = np.outer(stories == one, stories == other)
                support[between | between.T] = NEVER
        return list(groups_by(support, tied, threshold).tolist())

    def _answer_again(self, ledger: Ledger, place: int, group: list[int], begins_story: bool) -> None:
        """An answer of `new` that the caller has been given stands."""
        member = self._sample[place]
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
