"""Majorities, and how far the labellers agree."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from samestory.tasks import Task
from samestory_training.corpus.asking.answers import Answers
from samestory_training.corpus.asking.questions import Question

Outcome = Literal["yes", "no", "tie", "too few votes"]


@dataclass(frozen=True)
class Vote:
    question: Question
    task: Task
    yes: int
    no: int
    outcome: Outcome

    @property
    def is_decided(self) -> bool:
        return self.outcome in ("yes", "no")


def count_votes(
    questions: Sequence[Question], labellers: Sequence[Answers], task: Task, fewest: int
) -> list[Vote]:
    """Golden questions judge the labellers and are not data."""
    votes = []
    for question in questions:
        if not question.answers:
            given = [answers.get((question.id, task)) for answers in labellers]
            yes, no = given.count(True), given.count(False)
            votes.append(Vote(question, task, yes, no, _outcome(yes, no, fewest)))
    return votes


def fleiss_kappa(counts: ArrayLike) -> float | None:
    """From each item's votes for each answer. None when no item has two votes, or all votes are alike.

    Items may have different numbers of votes, which the usual libraries refuse.
    """
    table = np.atleast_2d(np.asarray(counts, dtype=float))
    table = table[table.sum(axis=1) >= 2]
    if np.count_nonzero(table.sum(axis=0)) < 2:
        return None
    votes = table.sum(axis=1)
    observed = np.mean((table * (table - 1)).sum(axis=1) / (votes * (votes - 1)))
    by_chance = np.sum((table / votes[:, None]).mean(axis=0) ** 2)
    return float((observed - by_chance) / (1 - by_chance))


def _outcome(yes: int, no: int, fewest: int) -> Outcome:
    if yes + no < fewest:
        return "too few votes"
    if yes == no:
        return "tie"
    return "yes" if yes > no else "no"
