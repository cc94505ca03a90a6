"""Compares one article with a collection, and chooses its story."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean

from sqlalchemy import Connection

from app.records.dates import Published
from app.scoring.coverage import covers
from app.scoring.reading import Reading, recurs
from app.store.arrivals import Arrival
from app.store.collection import Collection
from app.store.index import find_candidates, find_reprints
from app.store.stored import Stored, StoredArticles
from app.store.templates import latest_of_source, teach
from app.stories.addresses import at_one_address
from app.stories.judge import Judge, support_of
from app.stories.templates import as_witnessed

_CANDIDATES = 16
_STORIES_WEIGHED = 3
# A story's first reports may look unlike each other, and a split lasts until somebody merges it. Hence a
# lower bar than a batch has, and a slight lean towards the larger story. Chosen on training and validation.
_THRESHOLD_SHARE = 0.6
_SIZE_EXPONENT = 0.1
_CLEAR_NO_SHARE = 0.1
_ALL_TIME = Published(-1e15, 1e15)


@dataclass(frozen=True)
class Match:
    key: int
    id: str
    story: int
    story_id: str
    original: int  # the key of the article that covers it, or its own
    probability: float
    is_copy: bool = False  # nearly the same wording, which is not yet to say that one covers the other
    is_reprint: bool = False
    is_identical: bool = False
    is_at_address: bool = False
    is_adrift: bool = False  # it can be found, but draws no article into its story

    @property
    def closeness(self) -> tuple[bool, bool, bool, bool, float, int]:
        """Of equals, the first to arrive is the closest."""
        return (
            self.is_at_address,
            self.is_identical,
            self.is_reprint,
            self.is_copy,
            self.probability,
            -self.key,
        )


class Matcher:
    """For one article in one transaction. No stored article is scored twice."""

    def __init__(
        self, connection: Connection, collection: Collection, judge: Judge, arrival: Arrival, now: float
    ) -> None:
        self._connection = connection
        self._collection = collection.key
        self._judge = judge
        self._sent = arrival
        self._share = 1 if collection.auto_merge else _THRESHOLD_SHARE
        self._span = arrival.span(now)
        self._window = _ALL_TIME
        if collection.window_hours is not None:
            reach = collection.window_hours * 3600
            self._window = Published(self._span.start - reach, self._span.end + reach)
        self._stored = StoredArticles(connection, collection.key, judge.scorer)
        self._found: dict[tuple[Reading, int], list[int]] = {}
        self._matches: dict[int, Match] = {}

    @cached_property
    def arrival(self) -> Arrival:
        """Without the templates that the collection shows it to have."""
        sent = self._sent
        templates = (
            as_witnessed(sent.reading, self._witnesses.values()).templates if self._witnesses else None
        )
        return (
            replace(sent, templates=templates) if templates and templates != sent.reading.templates else sent
        )

    def share_templates(self) -> None:
        """Writes what the arrival has shown of the articles before it."""
        if self.arrival.reading.templates:
            teach(self._connection, self.arrival.reading, self._witnesses)

    def links(self, candidates: int = _CANDIDATES) -> list[Match]:
        """The similar articles inside the window, closest first."""
        keys, reading = list(self._at_address), self.arrival.reading
        if not reading.is_generic:
            keys += self._candidates(reading, candidates)
            # The index can miss an old twin whose terms are all common.
            keys += self._stored.identical(self.arrival.digest, self._window)
        matches = self._compare(keys, self._window)
        return _closest_first(
            each for each in matches if each.is_copy or each.probability >= self._judge.threshold
        )

    def seen(self) -> list[Match]:
        """The stored articles that have been scored so far, closest first."""
        return _closest_first(self._matches.values())

    def best_story(self) -> Match | None:
        """The closest article of the story to join, if any.

        An article follows its own page, and a reprint its original, however old. Otherwise a link is not
        enough: a sample of the story must agree, or one borderline article would draw a second event in.
        """
        links = [link for link in self.links() if not link.is_adrift]
        if self._at_address:
            return _closest_first(self._compare(self._at_address, _ALL_TIME))[0]
        if links and links[0].is_reprint:
            return links[0]
        if original := self._original_outside_window():
            return original
        closest: dict[int, Match] = {}
        for link in links:
            closest.setdefault(link.story, link)
        samples = [
            [link.key, *self._stored.latest_members(story, self._window)]
            for story, link in list(closest.items())[:_STORIES_WEIGHED]
        ]
        self._compare([key for sample in samples for key in sample], self._window)  # one call to the scorer
        weighed = (self._compare(sample, self._window) for sample in samples)
        chosen = max(filter(self._agrees, weighed), key=_weight, default=[])
        return next(iter(_closest_first(chosen)), None)

    def closest_member(self, story: int, own_key: int, former: int | None) -> Match | None:
        """For an article that already has its story, whatever the window."""
        keys = {*self._stored.latest_members(story, _ALL_TIME), *([former] if former else [])} - {own_key}
        return next(iter(_closest_first(self._compare(keys, _ALL_TIME))), None)

    def _agrees(self, members: Sequence[Match]) -> bool:
        votes, threshold = sorted(_votes(members)), self._judge.threshold
        # One yes against nothing but noes is a round-up that tells this event beside the story's own.
        is_bridged = len(votes) > 1 and votes[-2] < support_of(_CLEAR_NO_SHARE * threshold)
        return not is_bridged and bool(fmean(votes) >= support_of(self._share * threshold))

    def _original_outside_window(self) -> Match | None:
        reading = self.arrival.reading
        if self._window == _ALL_TIME or not reading.has_full_text:
            return None
        keys = self._stored.identical(self.arrival.digest, _ALL_TIME)
        keys += find_reprints(self._connection, self._collection, reading.analysis)
        wording = reading.wording()
        covering = [
            stored.row.key
            for stored in self._stored.read(keys)
            if not stored.is_within(self._window) and covers(stored.reading.wording(), wording)
        ]
        matches = _closest_first(self._compare(covering, _ALL_TIME))
        return next((each for each in matches if each.is_copy and not each.is_adrift), None)

    @cached_property
    def _witnesses(self) -> dict[int, Reading]:
        reading = self._sent.reading
        if not (reading.content.title and reading.content.text):
            return {}
        keys = latest_of_source(self._connection, self._collection, reading.source)
        found = self._stored.read([*keys, *self._candidates(reading, _CANDIDATES)])
        # An article's own earlier version shows nothing: its text may have stayed under a new title.
        return {each.row.key: each.reading for each in found if each.row.id != self._sent.article.id}

    @cached_property
    def _at_address(self) -> list[int]:
        """The keys of the articles that are this one's page, as it was then."""
        reading = self._sent.reading
        stored = self._stored.read(self._stored.at_address(reading.address)) if reading.address else []
        groups = at_one_address([reading, *(each.reading for each in stored)])
        return [stored[place - 1].row.key for first, *others in groups if first == 0 for place in others]

    def _candidates(self, reading: Reading, count: int) -> list[int]:
        if (reading, count) not in self._found:
            self._found[reading, count] = find_candidates(
                self._connection, self._collection, reading.analysis, self._span.start, self._window, count
            )
        return self._found[reading, count]

    def _compare(self, keys: Iterable[int], window: Published) -> list[Match]:
        own = self.arrival.reading
        usable = [
            stored
            for stored in self._stored.read(keys)
            if stored.is_within(window)
            and (not stored.reading.is_generic or stored.row.key in self._at_address)
        ]
        unscored = [stored for stored in usable if stored.row.key not in self._matches]
        verdicts = self._judge.weigh([(own, stored.reading.without(own.templates)) for stored in unscored])
        for stored, verdict in zip(unscored, verdicts.tolist(), strict=True):
            self._matches[stored.row.key] = self._match(stored, *verdict)
        return [self._matches[stored.row.key] for stored in usable]

    def _match(self, stored: Stored, probability: float, is_copy: bool, is_reprint: bool) -> Match:
        row, is_at_address = stored.row, stored.row.key in self._at_address
        is_twin = row.digest == self.arrival.digest and not recurs(self.arrival.reading, stored.reading)
        return Match(
            row.key,
            row.id,
            row.story,
            row.story_id,
            original=row.copy_of or row.key,
            probability=1.0 if is_at_address else probability,
            is_copy=is_copy or is_twin,
            is_reprint=is_reprint or is_twin,
            is_identical=is_twin,
            is_at_address=is_at_address,
            is_adrift=row.standing == "adrift",
        )


def _votes(members: Sequence[Match]) -> list[float]:
    """An article and its copies have one vote between them."""
    by_original: dict[int, list[float]] = defaultdict(list)
    for member in members:
        by_original[member.original].append(float(support_of(member.probability)))
    return [(min(each) + max(each)) / 2 for each in by_original.values()]


def _weight(members: Sequence[Match]) -> float:
    return float(fmean(_votes(members)) * len(members) ** _SIZE_EXPONENT)


def _closest_first(matches: Iterable[Match]) -> list[Match]:
    return sorted(matches, key=lambda match: match.closeness, reverse=True)
