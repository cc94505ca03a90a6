"""Compares one article with a collection, and chooses its story."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Double, bindparam, func, select

from app.records.dates import DAY, Published
from app.store.arrivals import ANALYSED_CHARS, ANALYSED_TITLE_CHARS, Arrival, analyse_stored, published_of
from app.store.collection import Collection
from app.store.index import find_candidates
from app.store.schema import AnyRow, articles, stories
from app.stories.judge import Judge, Relation, support_of

_CANDIDATES = 16
_STORIES_WEIGHED = 3
_MEMBERS_SAMPLED = 12
# Stored stories never merge, so a split is for ever. Hence a lower bar than a batch has, and a slight
# lean towards the larger story. Both were chosen on the training and validation articles.
_THRESHOLD_SHARE = 0.6
_SIZE_EXPONENT = 0.1
_ALL_TIME = Published(-1e15, 1e15)

_ROWS = select(
    *articles.c["key", "id", "story", "digest", "dated", "starts", "ends", "standing"],
    stories.c.id.label("story_id"),
    func.substr(articles.c.title, 1, ANALYSED_TITLE_CHARS).label("title"),
    func.substr(articles.c.text, 1, ANALYSED_CHARS).label("text"),
).join_from(articles, stories, articles.c.story == stories.c.key)
_BY_KEY = _ROWS.where(articles.c.key.in_(bindparam("keys", expanding=True)))
_LATEST_IN_WINDOW = (
    select(articles.c.key)
    .where(articles.c.ends >= bindparam("earliest"), articles.c.starts <= bindparam("latest"))
    .where(
        articles.c.starts >= bindparam("earliest", type_=Double) - DAY
    )  # implied, but it ends the index scan
    .order_by(articles.c.starts.desc(), articles.c.key.desc())
)
_MEMBERS = _LATEST_IN_WINDOW.where(
    articles.c.story == bindparam("story"), articles.c.standing.is_distinct_from("adrift")
).limit(_MEMBERS_SAMPLED)
_IDENTICAL = _LATEST_IN_WINDOW.where(
    articles.c.collection == bindparam("collection"), articles.c.digest == bindparam("digest")
).limit(1)


@dataclass(frozen=True)
class Match:
    key: int
    id: str
    story: int
    story_id: str
    probability: float
    is_copy: bool = False
    is_reprint: bool = False
    is_identical: bool = False
    is_adrift: bool = False  # it can be found, but draws no article into its story

    @property
    def relation(self) -> Relation:
        return "copy" if self.is_copy else "same_event"

    @property
    def closeness(self) -> tuple[bool, bool, bool, float, int]:
        """Of equals, the first to arrive is the closest."""
        return self.is_identical, self.is_reprint, self.is_copy, self.probability, -self.key


class Matcher:
    """For one article in one transaction. No stored article is scored twice."""

    def __init__(
        self, connection: Connection, collection: Collection, judge: Judge, arrival: Arrival, now: float
    ) -> None:
        self._connection = connection
        self._collection = collection
        self._judge = judge
        self._arrival = arrival
        self._span = arrival.span(now)
        self._window = _ALL_TIME
        if collection.window_hours is not None:
            reach = collection.window_hours * 3600
            self._window = Published(self._span.start - reach, self._span.end + reach)
        self._matches: dict[int, Match | None] = {}

    def links(self, candidates: int = _CANDIDATES) -> list[Match]:
        """The similar articles inside the window, closest first."""
        analysis, collection = self._arrival.analysis, self._collection.key
        if analysis.is_generic:
            return []
        keys = find_candidates(
            self._connection, collection, analysis, self._span.start, self._window, candidates
        )
        # The index can miss an old twin whose terms are all common.
        keys += self._keys(_IDENTICAL, self._window, collection=collection, digest=self._arrival.digest)
        matches = self._compare(keys, self._window)
        links = [match for match in matches if match.is_copy or match.probability >= self._judge.threshold]
        return sorted(links, key=lambda match: match.closeness, reverse=True)

    def seen(self) -> list[Match]:
        """The stored articles that have been scored so far, closest first."""
        return sorted(filter(None, self._matches.values()), key=lambda match: match.closeness, reverse=True)

    def best_story(self) -> Match | None:
        """The closest article of the story to join, if any.

        A reprint follows its original. Otherwise a link is not enough: a sample of the story must agree,
        as in average linkage, or one borderline article would draw a second event in.
        """
        links = [link for link in self.links() if not link.is_adrift]
        if not links or links[0].is_reprint:
            return next(iter(links), None)
        closest: dict[int, Match] = {}
        for link in links:
            closest.setdefault(link.story, link)
        samples = [
            list({link.key, *self._keys(_MEMBERS, self._window, story=story)})
            for story, link in list(closest.items())[:_STORIES_WEIGHED]
        ]
        self._compare([key for sample in samples for key in sample], self._window)  # one call to the scorer
        bar = support_of(_THRESHOLD_SHARE * self._judge.threshold)
        weighed = (self._compare(sample, self._window) for sample in samples)
        agreeing = [members for members in weighed if _support(members) >= bar]
        chosen = max(
            agreeing, key=lambda members: _support(members) * len(members) ** _SIZE_EXPONENT, default=[]
        )
        return max(chosen, key=lambda match: match.closeness, default=None)

    def closest_member(self, story: int, own_key: int, former: int | None) -> Match | None:
        """For an article that already has its story, whatever the window."""
        keys = {*self._keys(_MEMBERS, _ALL_TIME, story=story), *([former] if former else [])} - {own_key}
        return max(self._compare(list(keys), _ALL_TIME), key=lambda match: match.closeness, default=None)

    def _keys(self, query: Any, window: Published, **values: object) -> list[int]:
        bounds = {"earliest": window.start, "latest": window.end}
        return list(self._connection.scalars(query, bounds | values))

    def _compare(self, keys: Sequence[int], window: Published) -> list[Match]:
        if unseen := [key for key in keys if key not in self._matches]:
            self._matches.update(dict.fromkeys(unseen))
            rows = self._connection.execute(_BY_KEY, {"keys": unseen}).all()
            self._score([row for row in rows if not window.gap(Published(row.starts, row.ends))])
        return [match for key in dict.fromkeys(keys) if (match := self._matches[key])]

    def _score(self, rows: Sequence[AnyRow]) -> None:
        usable = [
            (row, analysis)
            for row in rows
            if (analysis := analyse_stored(self._judge.scorer, row.title, row.text, published_of(row)))
        ]
        verdicts = self._judge.compare([(self._arrival.analysis, other) for _, other in usable])
        for (row, _), (probability, is_copy, is_reprint) in zip(usable, verdicts.tolist(), strict=True):
            same = row.digest == self._arrival.digest
            self._matches[row.key] = Match(
                row.key,
                row.id,
                row.story,
                row.story_id,
                probability,
                is_copy or same,
                is_reprint or same,
                same,
                row.standing == "adrift",
            )


def _support(members: Sequence[Match]) -> float:
    return float(support_of([match.probability for match in members]).mean())
