"""Finds the members that do not belong in their story, by the rule of a batch."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from samestory.scoring.judge import Judge
from samestory.stories import policy
from samestory.stories.live.members import Member
from samestory.stories.live.regroup import Sample


class Strays(NamedTuple):
    members: list[Member]
    probability: float  # that they do not belong


def strays_among(judge: Judge, members: Sequence[Member]) -> dict[int, list[Strays]]:
    """By story, for members of any number of stories."""
    if not members:
        return {}
    sample, by_story, found = Sample(judge, members), dict[int, list[list[int]]](), {}
    for group in sample.groups():
        by_story.setdefault(members[group[0]].story, []).append(group.tolist())
    for story, groups in by_story.items():
        settled = [[place for place in group if not members[place].is_adrift] for group in groups]
        main = max(settled, key=lambda group: (len(group), [-place for place in group]))
        # An editor who worked on the story vouched for those who were in it then.
        vouched = max((members[x].joined for x in sample.stories[story] if members[x].manual), default=-1)
        tried = (_strays(sample, group, main, vouched) for group in groups if main)
        found[story] = [each for each in tried if each]
    return found


def _strays(sample: Sample, group: list[int], main: list[int], vouched: int) -> Strays | None:
    places = [place for place in group if place not in main]
    members = [sample.members[place] for place in places]
    if not members or any(each.standing == "kept" for each in members):
        return None
    left, right = np.array(np.meshgrid(places, main)).reshape(2, -1)
    probability = policy.typical(sample.pairs.score(left, right)["support"])
    is_due = any(each.is_adrift for each in members) or (
        probability < policy.SPLIT_SHARE * sample.pairs.judge.threshold
        and all(each.joined > vouched for each in members)
        and not any(sample.members[place].standing == "kept" for place in main)
        and not any(sample.members[place].reading.is_generic for place in group)
    )
    return Strays(members, round(1 - probability, 6)) if is_due else None
