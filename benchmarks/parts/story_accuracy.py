"""How well samestory groups labelled events as a batch."""

import numpy as np

from benchmarks.parts.story_sets import EventSet
from samestory.records.article import Article
from samestory.scoring.judge import Judge
from samestory.scoring.reading import Reading
from samestory.stories.batch.candidates import score_candidates
from samestory.stories.batch.grouping import group_articles
from samestory.stories.batch.neighbours import term_matrix
from samestory.stories.batch.twins import twins_of
from samestory.stories.pairs import ScoredPairs

COLLECTION = "benchmark"


def batch_score(judge: Judge, events: EventSet) -> float:
    grouping = group_articles(judge, _articles(events), [each["id"] for each in events.records])
    return events.b_cubed([member.story.name for member in grouping.members])


def candidate_shares(judge: Judge, events: EventSet) -> tuple[float, float]:
    """Of the links among all pairs, the share that is found; and the share of pairs that is scored."""
    readings = Reading.of_many(judge.scorer, _articles(events))
    texts = [readings[group[0]] for group in twins_of(readings)]
    pairs = ScoredPairs(judge, texts)
    score_candidates(pairs, term_matrix(texts))
    found, scored = int(pairs.is_link.sum()), len(pairs.verdicts)
    everything = pairs.score(*np.triu_indices(len(texts), 1), "Scoring all pairs")
    return found / int(pairs.is_link.sum()), scored / len(everything)


def _articles(events: EventSet) -> list[Article]:
    return [Article.from_record(record) for record in events.records]
