"""Finds the stored stories that are one, and the members that do not belong, by the rule of a batch."""

from collections.abc import Iterable, Sequence
from itertools import product

import numpy as np
from sqlalchemy import Connection, exists, func, select

from app.scoring.reading import Reading
from app.store.arrivals import reading_of
from app.store.corrections import are_kept_apart
from app.store.ledger import Ledger
from app.store.matching import Match
from app.store.membership import merge_stories
from app.store.schema import AnyRow, articles, stories, suggestions
from app.stories.judge import Judge, support_of
from app.stories.pairs import untracked
from app.stories.partition import partition

_PARTNERS = 3
_MEMBERS_COMPARED = 6
_MEMBERS_REGROUPED = 200
# Between this share of the threshold and the threshold, neither a merge nor a split is suggested.
_SPLIT_SHARE = 0.5


def merge_around(ledger: Ledger, judge: Judge, story: int, scored: Sequence[Match]) -> int | None:
    """Merges a story with those that its new article also links to. Returns the survivor, if there is one."""
    connection, survivor = ledger.connection, None
    for partner in partners_among(scored, story, judge):
        if merge_probability(connection, judge, survivor or story, partner) is None:
            continue
        absorbed, kept = lesser_first(connection, survivor or story, partner)
        if not _has_manual(connection, absorbed):  # where an editor put an article, it stays
            merge_stories(ledger, absorbed, kept)
            survivor = kept
    return survivor


def partners_among(scored: Iterable[Match], story: int, judge: Judge) -> list[int]:
    linked = (
        each.story
        for each in scored
        if each.probability >= judge.threshold and each.story != story and not each.is_adrift
    )
    return list(dict.fromkeys(linked))[:_PARTNERS]


def merge_probability(connection: Connection, judge: Judge, one: int, other: int) -> float | None:
    """None unless the two are one story, and no editor has said otherwise."""
    if are_kept_apart(connection, one, other) or _was_dismissed(connection, one, other):
        return None
    samples = (sample_of(connection, story, _MEMBERS_COMPARED) for story in (one, other))
    probability = _between(judge, *([reading_of(judge.scorer, row) for row in rows] for rows in samples))
    return probability if probability >= judge.threshold else None


def lesser_first(connection: Connection, one: int, other: int) -> list[int]:
    """The id to keep is that of the story that an editor worked on, else the larger, else the older."""

    def standing(story: int) -> tuple[bool, int, int]:
        size = connection.execute(select(func.count()).where(articles.c.story == story)).scalar_one()
        return _has_manual(connection, story), size, -story

    return sorted((one, other), key=standing)


def splits_of(connection: Connection, judge: Judge, story: int) -> list[tuple[list[AnyRow], float]]:
    """Groups of members that do not belong, each with the probability of that."""
    latest = select(articles).where(articles.c.story == story).order_by(articles.c.key.desc())
    rows = connection.execute(latest.limit(_MEMBERS_REGROUPED)).all()[::-1]
    if len(rows) < 2:
        return []
    readings = [reading_of(judge.scorer, row) for row in rows]
    groups = [sorted(group) for group in partition(judge, readings, untracked).stories]
    settled = [[place for place in group if rows[place].standing != "adrift"] for group in groups]
    main = max(settled, key=lambda group: (len(group), [-place for place in group]))
    # An editor who worked on the story vouched for those who were in it then.
    vouched = max((row.joined for row in rows if row.manual), default=-1)
    splits = []
    for group in groups:
        members = [rows[place] for place in group if place not in main]
        if not members or not main or any(row.standing == "kept" for row in members):
            continue
        sides = ([readings[place] for place in _spread(each, _MEMBERS_COMPARED)] for each in (group, main))
        probability = _between(judge, *sides)
        if any(row.standing == "adrift" for row in members) or (
            probability < _SPLIT_SHARE * judge.threshold
            and all(row.joined > vouched for row in members)
            and not any(rows[place].standing == "kept" for place in main)
            and not any(readings[place].is_generic for place in group)
        ):
            splits.append((members, round(1 - probability, 6)))
    return splits


def sample_of(connection: Connection, story: int, count: int) -> Sequence[AnyRow]:
    """Whole rows, spread evenly over the story's latest members."""
    members = select(articles.c.key).where(
        articles.c.story == story, articles.c.standing.is_distinct_from("adrift")
    )
    keys = connection.scalars(members.order_by(articles.c.key.desc()).limit(_MEMBERS_REGROUPED)).all()
    return connection.execute(select(articles).where(articles.c.key.in_(_spread(keys, count)))).all()


def _spread(items: Sequence[int], count: int) -> list[int]:
    return (
        [items[place * len(items) // count] for place in range(count)] if len(items) > count else list(items)
    )


def _between(judge: Judge, one: Sequence[Reading], other: Sequence[Reading]) -> float:
    """The probability whose support is the mean over all pairs."""
    if not one or not other:
        return 0
    support = np.mean(support_of(judge.weigh(list(product(one, other)))["probability"]))
    return round(float(support) ** 3, 6)


def _has_manual(connection: Connection, story: int) -> bool:
    return bool(connection.scalar(select(exists().where(articles.c.story == story, articles.c.manual))))


def _was_dismissed(connection: Connection, one: int, other: int) -> bool:
    """Under the ids that they have now, or had before a merge."""
    ones, others = (
        select(stories.c.key).where((stories.c.key == story) | (stories.c.merged_into == story))
        for story in (one, other)
    )
    return any(
        connection.scalar(
            select(
                exists().where(suggestions.c.dismissed, suggestions.c.story.in_(a), suggestions.c.into.in_(b))
            )
        )
        for a, b in ((ones, others), (others, ones))
    )
