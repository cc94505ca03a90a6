"""Groups one batch of articles into stories. The order of the input makes no difference."""

import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from samestory.analysis.article import WarningCode
from samestory.copies.originals import originals_of
from samestory.parallel import side_by_side
from samestory.records.article import Article
from samestory.scoring.judge import Judge, Relation
from samestory.scoring.reading import Reading, deciding
from samestory.scoring.scorer import Scorer
from samestory.stories.batch.context import ArchiveContext
from samestory.stories.batch.links import strongest_towards
from samestory.stories.batch.partition import partition
from samestory.stories.batch.preparing import prepared
from samestory.stories.batch.twins import in_fixed_order, start_of
from samestory.stories.developments import develop
from samestory.stories.pairs import Track, untracked
from samestory.stories.signature import digest_of
from samestory.stories.templates import without_templates
from samestory.text.content import Content

_ARTICLES_PER_STEP = 200


@dataclass(frozen=True, slots=True)
class GroupedDevelopment:
    """Articles are places in the batch, earliest first. That one brought the news, and the rest repeat it."""

    name: str
    articles: list[int]


@dataclass(frozen=True, slots=True)
class GroupedStory:
    """Articles are places in the batch, in order of id."""

    name: str  # made of its earliest article, so that it lasts as rows are added
    articles: list[int]
    representative: int
    copies: list[list[int]]  # each is an article and those that it covers
    developments: list[GroupedDevelopment]  # earliest first


@dataclass(frozen=True, slots=True)
class GroupedArticle:
    """What became of one article. Other articles are places in the batch."""

    content: Content
    story: GroupedStory
    development: GroupedDevelopment
    relation: Relation
    copy_of: int | None
    match: int | None  # followed from any member, it leads to the representative, which has none
    probability: float | None
    warnings: tuple[WarningCode, ...]


@dataclass(frozen=True)
class Grouping:
    stories: list[GroupedStory]
    members: list[GroupedArticle]  # in the order of the batch
    scorer: Scorer  # that decided


def group_articles(
    judge: Judge, articles: Sequence[Article], ids: Sequence[str], track: Track = untracked
) -> Grouping:
    """Ids only order the result, and the articles whose dates do not say which came first.

    Raises InputError for an article without words, which `content_of` finds beforehand.
    """
    tracked = map(articles.__getitem__, track(range(len(articles)), "Analysing"))
    return group_readings(judge, prepared(judge.scorer, tracked, track), ids, track)


def group_readings(
    judge: Judge,
    read: Sequence[Reading],
    ids: Sequence[str],
    track: Track,
    around: ArchiveContext | None = None,
) -> Grouping:
    """`around` is for a batch that is one part of an archive."""
    by_id = sorted(range(len(read)), key=lambda place: _natural(ids[place]))
    places = in_fixed_order(read, by_id)
    readings = without_templates([read[place] for place in places])
    found = partition(judge, readings, track, around and around.among([[each] for each in places], len(read)))
    rank = {place: rank for rank, place in enumerate(by_id)}
    ordered = [sorted(rows, key=lambda row: rank[places[row]]) for rows in found.stories]
    copy_of: dict[int, int] = {}
    divided: list[list[list[int]]] = []
    step_of = np.cumsum([len(rows) for rows in ordered]) // _ARTICLES_PER_STEP
    ends = [*np.unique(step_of, return_index=True)[1].tolist(), len(ordered)]
    steps = range(len(ends) - 1)

    def divide(step: int) -> list[tuple[dict[int, int], list[list[int]]]]:
        return [_divide(judge, rows, readings) for rows in ordered[ends[step] : ends[step + 1]]]

    with closing(side_by_side(divide, steps, judge.scorer.threads)) as results:
        for _ in track(steps, "Finding copies and developments"):
            for copies, parts in next(results):
                copy_of |= copies
                divided.append(parts)
    roots = [copy_of.get(rows[0], rows[0]) for rows in found.stories]
    links = strongest_towards(roots, found.links)
    stories, members, names = [], {}, Counter[str]()

    def name(level: str, row: int) -> str:
        return _name(level, readings[row], ids[places[row]], names)

    described = zip(ordered, roots, divided, strict=True)
    for rows, root, parts in sorted(described, key=lambda story: rank[places[story[0][0]]]):
        groups = defaultdict(list)
        for row in rows:
            groups[copy_of.get(row, row)].append(places[row])
        developments = [
            GroupedDevelopment(name("development", own[0]), [places[row] for row in own]) for own in parts
        ]
        development_of = {place: each for each in developments for place in each.articles}
        story = GroupedStory(
            name("story", parts[0][0]),
            [places[row] for row in rows],
            places[root],
            [group for group in groups.values() if len(group) > 1],
            developments,
        )
        stories.append(story)
        for row in rows:
            original, link = copy_of.get(row), links.get(row)
            members[places[row]] = GroupedArticle(
                readings[row].content,
                story,
                development_of[places[row]],
                relation="new" if row == root else "same_event" if original is None else "copy",
                copy_of=None if original is None else places[original],
                match=places[link.match] if link else None,
                probability=link.probability if link else None,
                warnings=readings[row].warnings,
            )
    return Grouping(stories, [members[place] for place in range(len(read))], deciding(judge.scorer, read))


def _divide(
    judge: Judge, rows: Sequence[int], readings: Sequence[Reading]
) -> tuple[dict[int, int], list[list[int]]]:
    """One story's copies, and its developments."""
    dated = sorted(rows, key=lambda row: start_of(readings[row]))
    copy_of = _copies(dated, readings)
    return copy_of, _developments(judge, dated, readings, copy_of)


def _copies(rows: Sequence[int], readings: Sequence[Reading]) -> dict[int, int]:
    """Of two that cover each other the earlier stays."""
    originals = originals_of([readings[row].wording() for row in rows]) if len(rows) > 1 else {}
    return {rows[copy]: rows[original] for copy, original in originals.items()}


def _developments(
    judge: Judge, rows: Sequence[int], readings: Sequence[Reading], copy_of: Mapping[int, int]
) -> list[list[int]]:
    """A copy is in its original's."""
    originals = [row for row in rows if row not in copy_of]
    numbers = dict(zip(originals, develop(judge, [readings[row] for row in originals]), strict=True))
    found = defaultdict(list)
    for row in rows:
        found[numbers[copy_of.get(row, row)]].append(row)
    return list(found.values())


def _name(level: str, earliest: Reading, article_id: str, given: Counter[str]) -> str:
    """An id may be a position, which added rows change. So it counts only where the words say nothing."""
    parts = level, digest_of(earliest.content).hex(), start_of(earliest), earliest.is_generic and article_id
    given[key := repr(parts)] += 1
    return hashlib.sha256(f"{given[key]} {key}".encode()).hexdigest()[:16]


def _natural(article_id: str) -> tuple[float, str]:
    """Puts "9" before "10"."""
    return (len(article_id) if article_id.isdecimal() else math.inf), article_id
