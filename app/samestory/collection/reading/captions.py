"""Works out the part of a card that takes reading its articles. It is stored, so a listing seldom does."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, func, select

from samestory.analysis.lexicon import Lexicon
from samestory.collection.db.lists import KEYS, in_parts
from samestory.collection.db.schema import AnyRow, articles, developments
from samestory.stories.summary import LEAD_CHARS, MOST_READ, TITLE_CHARS, additions, summarise
from samestory.text.content import Content

LexiconFor = Callable[[Sequence[Content]], Lexicon]
IS_ADRIFT = articles.c.standing.is_not_distinct_from("adrift")
_ORIGINALS = select(IS_ADRIFT, *articles.c["digest", "key", "id", "development"]).where(
    articles.c.story.in_(KEYS), articles.c.copy_of.is_(None)
)
_DEVELOPMENTS = (
    select(*developments.c["story", "key", "representative", "caption"])
    .where(developments.c.story.in_(KEYS))
    .order_by(*developments.c["story", "starts", "key"])
)
_OPENINGS = select(
    articles.c.key, func.substr(articles.c.title, 1, TITLE_CHARS), func.substr(articles.c.text, 1, LEAD_CHARS)
).where(articles.c.key.in_(KEYS))
_LANGUAGES = (
    select(*articles.c["story", "language"])
    .where(articles.c.story.in_(KEYS), articles.c.language.is_not(None))
    .group_by(*articles.c["story", "language"])
    .order_by(func.count().desc(), articles.c.language)
)


class Caption(NamedTuple):
    title: str
    lead: int  # the key of the article that gave the title
    words: list[str]  # a story's keywords, or what a development adds
    # Of a story:
    languages: Sequence[str] = ()
    developments: int = 0
    newest: int = 0  # the key of that development
    # Of a development: a digest of the articles that it was made from.
    basis: str = ""

    @classmethod
    def loads(cls, stored: str) -> "Caption":
        return cls(*json.loads(stored))

    def dumps(self) -> str:
        return json.dumps(self, separators=(",", ":"))


class _Development(NamedTuple):
    sample: list[int]
    earlier: list[int]  # of the story's earlier developments: the first of each, and then an even sample
    basis: str
    is_stored: bool  # whether its row has the caption that these would give


class Captions:
    """For one transaction. Of many members, the originals whose digests come first are an even sample."""

    def __init__(self, connection: Connection, lexicon_for: LexiconFor, stories: Collection[int]) -> None:
        self._connection, self._lexicon_for = connection, lexicon_for
        self._openings: dict[int, Content] = {}
        self._developments: dict[int, _Development] = {}
        self._orders: dict[int, list[int]] = defaultdict(list)  # each story's developments
        self._samples: dict[int, list[int]] = {}
        originals = defaultdict(list)
        for is_adrift, digest, key, id_, development in self._rows(_ORIGINALS, stories):
            originals[development].append((is_adrift, digest, key, id_))
        by_story = defaultdict(list)
        for row in self._rows(_DEVELOPMENTS, stories):
            by_story[row.story].append(row)
        for story, rows in by_story.items():
            self._sample(story, rows, originals)

    def of_stories(self) -> dict[int, Caption]:
        languages = defaultdict(list)
        for story, language in self._rows(_LANGUAGES, self._samples):
            languages[story].append(language)
        return {
            story: caption._replace(languages=languages[story], developments=len(order), newest=order[-1])
            for story, caption in self.of_samples(self._samples).items()
            for order in [self._orders[story]]
        }

    def outdated(self) -> list[int]:
        """The developments whose rows lack their captions."""
        return [key for key, each in self._developments.items() if not each.is_stored]

    def of_developments(self, keys: Iterable[int], samples: Mapping[int, list[int]]) -> dict[int, Caption]:
        """Of the stories' own. `samples` replace those of some."""
        asked = {key: self._developments[key] for key in keys}
        own = {key: samples.get(key, each.sample) for key, each in asked.items()}
        self._read([*own.values(), *(each.earlier for each in asked.values())])
        captions = {}
        for key, each in asked.items():
            openings, earlier = ([self._openings[x] for x in side] for side in (own[key], each.earlier))
            lexicon = self._lexicon_for(openings)
            summary, adds = summarise(openings, lexicon), additions(openings, earlier, lexicon)
            captions[key] = Caption(summary.title, own[key][summary.lead], adds, basis=each.basis)
        return captions

    def of_samples(self, samples: Mapping[int, list[int]]) -> dict[int, Caption]:
        """The title and keywords of any articles, given in order of arrival."""
        self._read(samples.values())
        captions = {}
        for group, keys in samples.items():
            openings = [self._openings[key] for key in keys]
            summary = summarise(openings, self._lexicon_for(openings))
            captions[group] = Caption(summary.title, keys[summary.lead], summary.keywords)
        return captions

    def _sample(
        self, story: int, rows: Sequence[AnyRow], originals: Mapping[int, list[tuple[bool, bytes, int, str]]]
    ) -> None:
        everyone, earlier = [], list[tuple[bool, bytes, int]]()
        for _, key, first, caption in rows:
            own = sorted(originals[key])[:MOST_READ]
            parts = [b"%b%d" % (digest, article) for _, digest, article, _ in own]
            basis = hashlib.sha256(b"".join([*parts, b"|", *[x[1] for x in earlier]])).hexdigest()[:16]
            is_stored = caption is not None and Caption.loads(caption).basis == basis
            sample = sorted([x[2] for x in own])
            self._developments[key] = _Development(sample, [x[2] for x in earlier], basis, is_stored)
            self._orders[story].append(key)
            everyone += own
            earlier += [(id_ != first, digest, article) for _, digest, article, id_ in originals[key]]
            earlier = sorted(earlier)[:MOST_READ]
        self._samples[story] = sorted([x[2] for x in sorted(everyone)[:MOST_READ]])

    def _read(self, samples: Iterable[list[int]]) -> None:
        unread = {key for keys in samples for key in keys}.difference(self._openings)
        self._openings |= {key: Content(title, text) for key, title, text in self._rows(_OPENINGS, unread)}

    def _rows(self, query: Select[*tuple[Any, ...]], keys: Iterable[int]) -> Iterator[AnyRow]:
        for part in in_parts(sorted(keys)):
            yield from self._connection.execute(query, {"keys": part}).all()
