"""Finds the stored stories that are one, and the members that do not belong, by the rule of a batch."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, chain, product
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, bindparam, select

from app.scoring.classifier import Doubles
from app.store.collection import Collection
from app.store.linkage import groups_by, ties_among, verdicts_within
from app.store.matching import Matcher
from app.store.pair_memory import verdicts_for
from app.store.schema import AnyRow, articles
from app.store.stored import Member, Members
from app.stories.judge import Judge, support_of

Split = tuple[list[str], float]  # the ids of members that do not belong, and the probability of that
_PARTNERS = 3
_MEMBERS_LOOKED_UP = 3
_CANDIDATES = 32
_MEMBERS_COMPARED = 6
_MEMBERS_REGROUPED = 200
_TYPICAL, _ODD = 24, 16
# Between this share of the threshold and the threshold, neither a merge nor a split is suggested.
_SPLIT_SHARE = 0.5
_LATEST = (
    select(*articles.c["key", "id", "standing", "joined", "manual"])
    .where(articles.c.story == bindparam("story"))
    .order_by(articles.c.key.desc())
    .limit(_MEMBERS_REGROUPED)
)


class Review:
    """For one transaction."""

    def __init__(self, connection: Connection, collection: Collection, judge: Judge) -> None:
        self._connection = connection
        self._collection = collection
        self._judge = judge
        self._members = Members(connection, collection, judge.scorer)
        self._rows: dict[int, Sequence[AnyRow]] = {}

    def partners(self, stories: Sequence[int]) -> dict[int, list[int]]:
        """For each, the few others that it has the strongest links to."""
        asking = [member for story in stories for member in self._sample(story, _MEMBERS_LOOKED_UP)]
        matcher = Matcher(self._members, self._collection, self._judge, asking, candidates=_CANDIDATES)
        links = list(zip(asking, matcher.links(matcher.probes), strict=True))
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
        return [_typical(support[end - len(own) : end]) for own, end in zip(compared, ends, strict=True)]

    def splits(self, stories: Sequence[int]) -> dict[int, list[Split]]:
        """A large story has all its pairs scored only if a few of its members already fall apart."""
        self._members.read(row.key for story in stories for row in self._latest(story))
        found = self._splits_within({story: self._telling(story) for story in stories})
        large = [story for story in stories if found[story] and len(self._latest(story)) > _TYPICAL + _ODD]
        return found | (self._splits_within({story: self._latest(story) for story in large}) if large else {})

    def _telling(self, story: int) -> Sequence[AnyRow]:
        """An even sample of its members, and those that are least like the rest."""
        rows = self._latest(story)
        if len(rows) <= _TYPICAL + _ODD:
            return rows
        pairs = product(self._members.read(row.key for row in rows), self._sample(story, _MEMBERS_COMPARED))
        verdicts = verdicts_for(self._judge, ((one.reading, other.reading) for one, other in pairs))
        likeness = verdicts["support"].reshape(len(rows), -1).sum(axis=1).tolist()
        odd = sorted(range(len(rows)), key=lambda place: (rows[place].standing != "adrift", likeness[place]))
        chosen = {*odd[:_ODD], *_spread(range(len(rows)), _TYPICAL)}
        return [rows[place] for place in sorted(chosen)]

    def _splits_within(self, rows: Mapping[int, Sequence[AnyRow]]) -> dict[int, list[Split]]:
        samples = [self._members.read(row.key for row in own) for own in rows.values()]
        squares = verdicts_within(self._judge, samples)
        return {
            story: self._splits(own, sample, verdicts) if len(sample) > 1 else []
            for (story, own), sample, verdicts in zip(rows.items(), samples, squares, strict=True)
        }

    def _splits(
        self, rows: Sequence[AnyRow], sample: Sequence[Member], verdicts: NDArray[Any]
    ) -> list[Split]:
        labels = groups_by(verdicts["support"], ties_among(sample, verdicts), self._judge.threshold)
        groups = [np.flatnonzero(labels == label).tolist() for label in np.unique(labels)]
        settled = [[place for place in group if rows[place].standing != "adrift"] for group in groups]
        main = max(settled, key=lambda group: (len(group), [-place for place in group]))
        # An editor who worked on the story vouched for those who were in it then.
        vouched = max((row.joined for row in rows if row.manual), default=-1)
        splits = []
        for group in groups:
            strays = [place for place in group if place not in main]
            members = [rows[place] for place in strays]
            if not members or not main or any(row.standing == "kept" for row in members):
                continue
            probability = _typical(support_of(verdicts["probability"][np.ix_(strays, main)]))
            if any(row.standing == "adrift" for row in members) or (
                probability < _SPLIT_SHARE * self._judge.threshold
                and all(row.joined > vouched for row in members)
                and not any(rows[place].standing == "kept" for place in main)
                and not any(sample[place].reading.is_generic for place in group)
            ):
                splits.append(([row.id for row in members], round(1 - probability, 6)))
        return splits

    def _latest(self, story: int) -> Sequence[AnyRow]:
        """In order of arrival."""
        if story not in self._rows:
            self._rows[story] = self._connection.execute(_LATEST, {"story": story}).all()[::-1]
        return self._rows[story]

    def _sample(self, story: int, count: int) -> list[Member]:
        """Spread evenly over the story's latest members."""
        keys = [row.key for row in reversed(self._latest(story)) if row.standing != "adrift"]
        return self._members.read(_spread(keys, count))


def _typical(support: Doubles) -> float:
    """The probability whose support is the mean of these."""
    return round(float(support.mean()) ** 3, 6) if support.size else 0


def _spread(items: Sequence[int], count: int) -> list[int]:
    return (
        [items[place * len(items) // count] for place in range(count)] if len(items) > count else list(items)
    )
