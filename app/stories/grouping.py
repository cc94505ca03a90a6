"""Groups one batch of articles into stories. The order of the input makes no difference."""

import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from app.records.article import Article
from app.scoring.analysis import WarningCode
from app.scoring.coverage import Wording
from app.stories.batch import _centrality, _fullest_of_central, _grouped, identical_groups
from app.stories.clustering import cluster
from app.stories.judge import Judge, Relation
from app.stories.links import Link, links_towards
from app.stories.neighbours import term_matrix
from app.stories.originals import originals_of
from app.stories.pairs import ScoredPairs, Track, untracked
from app.text.content import content_of


@dataclass(frozen=True)
class Story:
    """Articles are places in the batch, in order of id."""

    name: str  # made of content and not of a count, so that several batches can be put together
    articles: list[int]
    representative: int
    copies: list[list[int]]  # each is an article and those that it covers


@dataclass(frozen=True)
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

    def by_id(places: Iterable[int]) -> list[int]:
        return sorted(places, key=lambda place: _natural(ids[place]))

    analyses = [judge.scorer.analyse(articles[each]) for each in track(range(len(articles)), "Analysing")]
    in_order = by_id(range(len(articles)))
    found = [([each], each) for each in in_order if analyses[each].is_generic]
    copy_of: dict[int, int] = {}
    links: dict[int, Link] = {}
    if twins := identical_groups(analyses, [each for each in in_order if not analyses[each].is_generic]):
        texts = [analyses[group[0]] for group in twins]
        pairs, terms = ScoredPairs(judge, texts, track), term_matrix(texts)
        labels = cluster(pairs, terms)
        centrality = _centrality(terms, labels)
        for rows in _grouped(range(len(texts)), labels):
            central = twins[_fullest_of_central(rows, texts, centrality)][0]
            members = [article for row in rows for article in twins[row]]
            if len(members) > 1:
                members.sort(key=lambda member: member != central)
                wordings = [Wording.of(content_of(articles[member])) for member in members]
                copy_of |= {members[copy]: members[kept] for copy, kept in originals_of(wordings).items()}
            found.append((by_id(members), copy_of.get(central, central)))
        links = links_towards([representative for _, representative in found], pairs, labels, twins)
    stories, names = [], Counter[str]()
    for members, representative in sorted(found, key=lambda story: _natural(ids[story[0][0]])):
        name = f"{ids[representative]}\0{analyses[representative].content.whole}"
        names[name] += 1
        groups = defaultdict(list)
        for member in members:
            groups[copy_of.get(member, member)].append(member)
        digest = hashlib.sha256(f"{names[name]} {name}".encode()).hexdigest()[:16]
        stories.append(Story(digest, members, representative, [g for g in groups.values() if len(g) > 1]))
    story_of = {member: story for story in stories for member in story.articles}
    return Grouping(
        stories,
        [
            Member(
                story_of[each],
                "new"
                if each == story_of[each].representative
                else "copy"
                if each in copy_of
                else "same_event",
                copy_of.get(each),
                links[each].match if each in links else None,
                links[each].probability if each in links else None,
                analyses[each].warnings,
            )
            for each in range(len(articles))
        ],
    )


def _natural(article_id: str) -> tuple[float, str]:
    """Puts "9" before "10"."""
    return (len(article_id) if article_id.isdecimal() else math.inf), article_id
