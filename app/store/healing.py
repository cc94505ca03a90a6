"""Finds the stored stories that are one, and the members that do not belong, by the rule of a batch."""

from collections.abc import Iterable, Sequence

import numpy as np
from sqlalchemy import Connection, select

from app.scoring.reading import Reading
from app.store.matching import Match
from app.store.pair_memory import verdicts_on
from app.store.readings import readings_of
from app.store.schema import AnyRow, articles
from app.stories.judge import Judge, support_of
from app.stories.pairs import untracked
from app.stories.partition import partition

_PARTNERS = 3
_MEMBERS_COMPARED = 6
_MEMBERS_REGROUPED = 200
# Between this share of the threshold and the threshold, neither a merge nor a split is suggested.
_SPLIT_SHARE = 0.5


def partners_among(scored: Iterable[Match], story: int, judge: Judge) -> list[int]:
    linked = (
        each.member.story
        for each in scored
        if each.probability >= judge.threshold and each.member.story != story and not each.member.is_adrift
    )
    return list(dict.fromkeys(linked))[:_PARTNERS]


def merge_probability(connection: Connection, judge: Judge, one: int, other: int) -> float:
    samples = (sample_of(connection, story, _MEMBERS_COMPARED) for story in (one, other))
    return _between(judge, *(readings_of(judge.scorer, rows) for rows in samples))


def splits_of(connection: Connection, judge: Judge, story: int) -> list[tuple[list[AnyRow], float]]:
    """Groups of members that do not belong, each with the probability of that."""
    latest = select(articles).where(articles.c.story == story).order_by(articles.c.key.desc())
    rows = connection.execute(latest.limit(_MEMBERS_REGROUPED)).all()[::-1]
    if len(rows) < 2:
        return []
    readings = readings_of(judge.scorer, rows)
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
    left, right = np.divmod(np.arange(len(one) * len(other)), len(other))
    support = np.mean(support_of(verdicts_on(judge, [*one, *other], left, right + len(one))["probability"]))
    return round(float(support) ** 3, 6)
