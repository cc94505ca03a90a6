"""Looks up the articles that arrivals are held against, many at a time, and reads each only once."""

import math
from collections.abc import Hashable, Iterable

from sqlalchemy import Connection, Double, bindparam, func, select

from samestory.collection.db.lists import in_parts, keys_for_each
from samestory.collection.db.schema import articles, vectors
from samestory.collection.db.state import State
from samestory.collection.index.postings import Index, Posting
from samestory.collection.index.readings import ANALYSED_CHARS, ANALYSED_TITLE_CHARS, readings_of, wording_for
from samestory.collection.index.templates import stored_wording
from samestory.copies import Wording
from samestory.records.dates import DAY, Published
from samestory.scoring.reading import Reading
from samestory.scoring.scorer import Scorer
from samestory.stories.live.members import MEMBERS_SAMPLED, UNSTORED, Member
from samestory.stories.live.openings import OPENING_MEMBERS

AT_ONE_ADDRESS = 16  # the latest that are read
_READING_BYTES = 2000  # with its vector
_IS_ASKED = articles.c.key.in_(bindparam("keys", expanding=True))
_READ_AS = articles.c["digest", "starts", "ends", "dated", "url", "source", "templates"]
_ROWS = select(
    *articles.c["key", "id", "story", "development", "copy_of", "standing", "manual", "joined"], *_READ_AS
).where(_IS_ASKED)
_TEXTS = (
    select(
        articles.c.key,
        *_READ_AS,
        func.substr(articles.c.title, 1, ANALYSED_TITLE_CHARS).label("title"),
        func.substr(articles.c.text, 1, ANALYSED_CHARS).label("text"),
        vectors.c.vector,
    )
    .outerjoin_from(
        articles,
        vectors,
        (vectors.c.article == articles.c.key) & (articles.c.generation == bindparam("generation")),
    )
    .where(_IS_ASKED)
)
_LATEST_IN_WINDOW = (
    select(articles.c.key)
    .where(articles.c.ends >= bindparam("earliest"), articles.c.starts <= bindparam("latest"))
    .where(articles.c.starts >= bindparam("earliest", type_=Double) - DAY)  # implied, but it ends the scan
    .order_by(articles.c.starts.desc(), articles.c.key.desc())
)
_MEMBERS = _LATEST_IN_WINDOW.where(
    articles.c.story == bindparam("story"), articles.c.standing.is_distinct_from("adrift")
).limit(MEMBERS_SAMPLED)
_IS_OURS = articles.c.collection == bindparam("collection")
_TWIN = _LATEST_IN_WINDOW.where(_IS_OURS, articles.c.digest == bindparam("digest")).limit(1)
_LAST_TWINS = (
    select(articles.c.digest, func.max(articles.c.key), func.max(articles.c.ends))
    .where(_IS_OURS, articles.c.digest.in_(bindparam("digests", expanding=True)))
    .group_by(articles.c.digest)
)
_KEYS = f"SELECT key AS found FROM {articles.name} WHERE"
_IN_PLACE = "coalesce(standing, '') <> 'adrift'"
_OF_STORY = f"{_KEYS} story = listed.asked AND {_IN_PLACE} ORDER BY starts DESC, key DESC LIMIT :most"
ORIGINALS_OF_STORY = f"{articles.name} WHERE story = listed.asked AND copy_of IS NULL AND {_IN_PLACE}"
OPENING = f"SELECT key AS found FROM {ORIGINALS_OF_STORY} ORDER BY starts, key LIMIT {OPENING_MEMBERS}"
_OURS_LATEST = f"{_KEYS} collection = :collection AND {{}} ORDER BY key DESC LIMIT :most"
_AT_ADDRESS = _OURS_LATEST.format(f"address = listed.asked AND {_IN_PLACE}")
_OF_SOURCE = _OURS_LATEST.format("source_key = listed.asked")


class Members:
    """For one transaction."""

    def __init__(self, connection: Connection, collection: State, scorer: Scorer) -> None:
        self.collection = collection
        self._connection = connection
        self._values = {"collection": collection.key}
        self._generation = collection.generation_by(scorer.bundle) or None
        self._scorer = scorer
        self._read: dict[int, Member | None] = {}
        self._latest: dict[int | tuple[int, Published], list[Member]] = {}
        self._openings: dict[int, list[Member]] = {}
        self._twins_end: dict[bytes, float] = {}
        self._wordings: dict[Member, Wording] = {}

    def add(self, unstored: Member) -> None:
        self._read[unstored.key] = unstored

    def read(self, keys: Iterable[int]) -> list[Member]:
        wanted = dict.fromkeys(keys)
        for unread in in_parts([key for key in wanted if key not in self._read]):
            self._read.update(dict.fromkeys(unread))
            rows = self._connection.execute(_ROWS, {"keys": unread}).all()
            readings = self._readings({row[0]: (self._scorer, *row[-len(_READ_AS) :]) for row in rows})
            for key, id_, story, *rest, digest, starts, ends, _, _, _, _ in rows:
                span = Published(starts, ends)
                self.add(Member(key, id_, story, digest, span, readings[key], *rest))
        return [member for key in wanted if (member := self._read[key])]

    def index(self, unstored: Iterable[Posting]) -> Index:
        return Index(self._connection, self._values["collection"], unstored)

    def wording(self, member: Member) -> Wording:
        """Of its whole text."""
        if member not in self._wordings:
            content = member.reading.content
            is_cut = len(content.title) == ANALYSED_TITLE_CHARS or len(content.text) == ANALYSED_CHARS
            if is_cut and member.key < UNSTORED:  # too large to keep
                return stored_wording(self._connection, member.key)
            self._wordings[member] = wording_for(member.reading, member.digest)
        return self._wordings[member]

    def expect(self, stories: Iterable[int]) -> None:
        """Spares a statement for each of these stories, and one for each copy's original."""
        unread = list(set(stories).difference(self._latest))
        for story, members in self._for_each(_OF_STORY, unread, MEMBERS_SAMPLED).items():
            self._latest[story] = members
        self._openings |= self._for_each(OPENING, unread, OPENING_MEMBERS)
        self.read([each.copy_of for each in self._read.values() if each and each.copy_of])

    def latest_in(self, story: int, window: Published) -> list[Member]:
        """Of the stored members that are not adrift."""
        if story not in self._latest:
            self.expect([story])
        latest = self._latest[story]
        if len(latest) < MEMBERS_SAMPLED or all(each.span.start <= window.end for each in latest):
            return [each for each in latest if each.is_within(window)]
        if (story, window) not in self._latest:
            values = {"story": story, "earliest": window.start, "latest": window.end}
            self._latest[story, window] = self.read(self._connection.scalars(_MEMBERS, values))
        return self._latest[story, window]

    def opening_of(self, story: int) -> list[Member]:
        if story not in self._openings:
            self.expect([story])
        return self._openings[story]

    def last_twins(self, digests: set[bytes]) -> dict[bytes, Member]:
        """For each text that is stored, the last article to arrive with it."""
        rows = self._connection.execute(_LAST_TWINS, self._values | {"digests": list(digests)}).all()
        self._twins_end |= {digest: end for digest, _, end in rows}
        return {each.digest: each for each in self.read(key for _, key, _ in rows)}

    def twin_in(self, digest: bytes, window: Published) -> list[Member]:
        """After `last_twins`."""
        if self._twins_end.get(digest, -math.inf) < window.start:
            return []
        values = {"digest": digest, "earliest": window.start, "latest": window.end}
        return self.read(self._connection.scalars(_TWIN, values | self._values))

    def at_addresses(self, lookup_keys: set[int], most: int) -> dict[int, list[Member]]:
        return self._for_each(_AT_ADDRESS, list(lookup_keys), most)

    def of_sources(self, source_keys: set[int], most: int) -> dict[int, list[Member]]:
        return self._for_each(_OF_SOURCE, list(source_keys), most)

    def _readings(self, cache_keys: dict[int, Hashable]) -> dict[int, Reading]:
        """Cached, since a live feed meets the same articles in every write."""
        cache = self._scorer.cache
        found = {key: cache.get(cached_as) for key, cached_as in cache_keys.items()}
        if missing := [key for key, reading in found.items() if reading is None]:
            rows = self._connection.execute(_TEXTS, {"keys": missing, "generation": self._generation}).all()
            for row, reading in zip(rows, readings_of(self._scorer, rows), strict=True):
                found[row.key] = reading
                if not reading.is_unread:
                    cache.put(cache_keys[row.key], reading, reading.analysis.nbytes + _READING_BYTES)
        return found

    def _for_each(self, scan: str, asked: list[int], most: int) -> dict[int, list[Member]]:
        """The `most` latest for each value, in order of arrival."""
        found = keys_for_each(self._connection, scan, asked, most=most, **self._values)
        self.read(key for keys in found.values() for key in keys)
        return {each: self.read(keys) for each, keys in found.items()}
