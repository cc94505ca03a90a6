"""Holds a large story to what it began with.

Each day's reports of a film or a product resemble the last day's by its name alone, so a story could run on
for ever. A small one is spared, since its sequel, such as an arrest, may share no more than a name either.
"""

from collections.abc import Iterable, Sequence
from statistics import fmean

from samestory.records.dates import DAY
from samestory.scoring.bundles.classifier import log_odds_of, probability_of
from samestory.scoring.judge import Judge
from samestory.scoring.scorer import PROBABILITY_DIGITS
from samestory.stories.live.members import MEMBERS_SAMPLED, Member

OPENING_MEMBERS = 4
LARGE_STORY = MEMBERS_SAMPLED
_FREE_DAYS = 2
_LOG_ODDS_A_DAY = 0.75


def in_time_order(members: Iterable[Member]) -> list[Member]:
    return sorted(members, key=lambda member: (member.span.start, member.key))


def days_late(member: Member, first: Member) -> float:
    """Above 0 if it comes so long after a story's first article that it must agree with the opening."""
    return (member.span.start - first.span.end) / DAY - _FREE_DAYS


def has_drifted(judge: Judge, probabilities: Sequence[float], days: float) -> bool:
    """Given those between the opening and late articles. The later, the more it takes."""
    least = probability_of(log_odds_of(judge.threshold) + _LOG_ODDS_A_DAY * days)
    return bool(probabilities) and fmean(probabilities) < round(float(least), PROBABILITY_DIGITS)
