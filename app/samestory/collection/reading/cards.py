"""Stories and developments as callers see them: their counts, and the words that their articles give them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, func, select

from samestory.collection.db.lists import KEYS, in_parts
from samestory.collection.db.paging import iso
from samestory.collection.db.schema import AnyRow, articles, developments, stories
from samestory.collection.index.readings import published_of
from samestory.collection.reading.captions import IS_ADRIFT, Caption, Captions, LexiconFor
from samestory.collection.reading.filters import DEVELOPMENTS, STORIES, Level
from samestory.collection.results import Counts, Development, Lead, StoredStory, StoryInRange
from samestory.stories.summary import MOST_READ, TITLE_CHARS

_AS_STORED = ("id", "size", "representative", "revision", "sources", "originals")
_DEVELOPMENTS = select(developments).where(developments.c.key.in_(KEYS))
_STORIES = select(*stories.c["key", "id", "caption"]).where(stories.c.key.in_(KEYS))
_LEADS = select(
    *articles.c["key", "id", "url", "source", "dated", "starts", "ends"],
    func.substr(articles.c.title, 1, TITLE_CHARS).label("title"),
).where(articles.c.key.in_(KEYS))


@dataclass(frozen=True)
class Cards:
    """A caption is worked out only if it is not stored, or if the filter finds just some of the members."""

    connection: Connection
    lexicon_for: LexiconFor
    wanted: ColumnElement[bool] | None = None  # the articles that a filter finds

    def of_stories(self, rows: Sequence[AnyRow]) -> list[StoredStory]:
        """Of rows of their table."""
        matched, samples = self._matched(STORIES, rows)
        missing = Captions(self.connection, self.lexicon_for, [row.key for row in rows if not row.caption])
        whole = {row.key: Caption.loads(row.caption) for row in rows if row.caption} | missing.of_stories()
        shown = whole | missing.of_samples(samples)
        newest = self.connection.execute(_DEVELOPMENTS, {"keys": [x.newest for x in whole.values()]}).all()
        cards = Cards(self.connection, self.lexicon_for).of_developments(newest)
        latest = {row.story: card for row, card in zip(newest, cards, strict=True)}
        leads = self._leads(shown.values())
        return [
            StoredStory(
                **{name: getattr(row, name) for name in _AS_STORED},
                title=shown[row.key].title,
                keywords=shown[row.key].words,
                lead=leads[shown[row.key].lead],
                matched=matched.get(row.key),
                developments=whole[row.key].developments,
                latest=latest[row.key],
                updated=iso(row.updated),
                first_published=iso(row.earliest),
                last_published=iso(row.latest),
                languages=list(whole[row.key].languages),
            )
            for row in rows
        ]

    def of_developments(self, rows: Sequence[AnyRow]) -> list[Development]:
        matched, samples = self._matched(DEVELOPMENTS, rows)
        theirs = {x.key: x for x in self.connection.execute(_STORIES, {"keys": [x.story for x in rows]})}
        # What a development adds depends on the others, so its caption holds only while its story's does.
        missing = {x.key: x.story for x in rows if x.key in samples or not theirs[x.story].caption}
        shown = {row.key: Caption.loads(row.caption) for row in rows if row.key not in missing}
        shown |= Captions(self.connection, self.lexicon_for, {*missing.values()}).of_developments(
            missing, samples
        )
        leads = self._leads(shown.values())
        return [
            Development(
                id=row.id,
                story=theirs[row.story].id,
                title=shown[row.key].title,
                lead=leads[shown[row.key].lead],
                matched=matched.get(row.key),
                adds=shown[row.key].words,
                arrived=iso(row.arrived),
                first_published=iso(row.earliest),
                last_published=iso(row.latest),
                size=row.size,
                sources=row.sources,
            )
            for row in rows
        ]

    def _matched(self, level: Level, rows: Sequence[AnyRow]) -> tuple[dict[int, int], dict[int, list[int]]]:
        """How many members the filter finds, and a sample of them where that is not all."""
        if self.wanted is None:
            return {}, {}
        counts = select(level.member, func.count()).where(
            level.member.in_([x.key for x in rows]), self.wanted
        )
        matched: dict[int, int] = dict(self.connection.execute(counts.group_by(level.member)).all())
        partial = [row.key for row in rows if matched[row.key] < row.size]
        if not partial:
            return matched, {}
        is_copy = articles.c.copy_of.is_not(None)
        place = func.row_number().over(
            partition_by=level.member, order_by=(is_copy, IS_ADRIFT, articles.c.digest, articles.c.key)
        )
        ranked = select(
            level.member.label("owner"), articles.c.key, place.label("place"), is_copy.label("is_copy")
        )
        found = ranked.where(level.member.in_(partial), self.wanted).subquery()
        is_read = (found.c.place == 1) | ((found.c.place <= MOST_READ) & ~found.c.is_copy)
        samples = defaultdict(list)
        for owner, key in sorted(self.connection.execute(select(*found.c["owner", "key"]).where(is_read))):
            samples[owner].append(key)
        return matched, samples

    def _leads(self, captions: Iterable[Caption]) -> dict[int, Lead]:
        return {
            row.key: Lead(row.id, row.title or None, row.url, row.source, date.isoformat() if date else None)
            for part in in_parts([each.lead for each in captions])
            for row in self.connection.execute(_LEADS, {"keys": part})
            for date in [published_of(row)]
        }


def in_range(card: StoredStory, row: AnyRow) -> StoryInRange:
    return StoryInRange(
        **vars(card), in_range=Counts(row.counted_size, row.counted_sources, row.counted_originals)
    )
