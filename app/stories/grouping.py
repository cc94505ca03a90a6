"""Groups one batch of articles into stories. The order of the input makes no difference."""

import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from app.records.article import Article
from app.scoring.analysis import WarningCode
from app.scoring.reading import Reading
from app.stories.judge import Judge, Relation
from app.stories.links import strongest_towards
from app.stories.originals import originals_of
from app.stories.pairs import Track, untracked
from app.stories.partition import partition
from app.stories.preparing import prepared
from app.stories.surroundings import Surroundings
from app.stories.templates import without_templates
from app.stories.twins import in_fixed_order, start_of


@dataclass(frozen=True, slots=True)
class Story:
    """Articles are places in the batch, in order of id."""

    name: str  # made of content and not of a count, so that several batches can be put together
    articles: list[int]
    representative: int
    copies: list[list[int]]  # each is an article and those that it covers


@dataclass(frozen=True, slots=True)
class Member:
    """What became of one article. Other articles are places in the batch."""

    story: Story
    relation: Relation
    copy_of: int | None
    match: int | None  # followed from any member, it leads to the representative, which has none
    probability: float | None
    warnings: tuple[WarningCode, ...]


@dataclass(frozen=True)
class Grouping:
    stories: list[Story]
    members: list[Member]  # in the order of the batch


def group_articles(
    judge: Judge, articles: Sequence[Article], ids: Sequence[str], track: Track = untracked
) -> Grouping:
    """Ids only break ties, order the result and name the stories.

    Raises InputError for an article without words, which `content_of` finds beforehand.
    """
    tracked = map(articles.__getitem__, track(range(len(articles)), "Analysing"))
    return group_readings(judge, prepared(judge.scorer, tracked, track), ids, track)


def group_readings(
    judge: Judge,
    read: Sequence[Reading],
    ids: Sequence[str],
    track: Track,
    around: Surroundings | None = None,
) -> Grouping:
    """`around` is for a batch that is one part of an archive."""
    by_id = sorted(range(len(read)), key=lambda place: _natural(ids[place]))
    places = in_fixed_order(read, by_id)
    readings = without_templates([read[place] for place in places])
    found = partition(judge, readings, track, around and around.among([[each] for each in places], len(read)))
    rank = {place: rank for rank, place in enumerate(by_id)}
    ordered = [sorted(rows, key=lambda row: rank[places[row]]) for rows in found.stories]
    copy_of = _copies(ordered, readings)
    roots = [copy_of.get(rows[0], rows[0]) for rows in found.stories]
    links = strongest_towards(roots, found.links)
    stories, members, names = [], {}, Counter[str]()
    for rows, root in sorted(zip(ordered, roots, strict=True), key=lambda story: rank[places[story[0][0]]]):
        groups = defaultdict(list)
        for row in rows:
            groups[copy_of.get(row, row)].append(places[row])
        story = Story(
            _name(f"{ids[places[root]]}\0{read[places[root]].analysis.content.whole}", names),
            [places[row] for row in rows],
            places[root],
            [group for group in groups.values() if len(group) > 1],
        )
        stories.append(story)
        for row in rows:
            original, link = copy_of.get(row), links.get(row)
            members[places[row]] = Member(
                story,
                relation="new" if row == root else "same_event" if original is None else "copy",
                copy_of=None if original is None else places[original],
                match=places[link.match] if link else None,
                probability=link.probability if link else None,
                warnings=readings[row].warnings,
            )
    return Grouping(stories, [members[place] for place in range(len(read))])


def _copies(stories: Sequence[Sequence[int]], readings: Sequence[Reading]) -> dict[int, int]:
    """Of two that cover each other the earlier stays, and without dates the first of its story."""
    copy_of: dict[int, int] = {}
    for story in stories:
        if len(story) > 1:
            rows = sorted(story, key=lambda row: start_of(readings[row]))
            originals = originals_of([readings[row].wording() for row in rows])
            copy_of |= {rows[copy]: rows[original] for copy, original in originals.items()}
    return copy_of


def _name(representative: str, given: Counter[str]) -> str:
    given[representative] += 1
    return hashlib.sha256(f"{given[representative]} {representative}".encode()).hexdigest()[:16]


def _natural(article_id: str) -> tuple[float, str]:
    """Puts "9" before "10"."""
    return (len(article_id) if article_id.isdecimal() else math.inf), article_id
