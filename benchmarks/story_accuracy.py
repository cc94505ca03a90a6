"""How well samestory groups labelled events as a batch."""

import numpy as np

from app.records.article import Article
from app.scoring.reading import Reading
from app.stories.candidates import score_candidates
from app.stories.grouping import group_articles
from app.stories.judge import Judge
from app.stories.neighbours import term_matrix
from app.stories.pairs import ScoredPairs
from app.stories.twins import twins_of
from benchmarks.story_sets import EventSet

COLLECTION = "benchmark"


def batch_score(judge: Judge, events: EventSet) -> float:
    grouping = group_articles(judge, _articles(events), [each["id"] for each in events.records])
    return events.b_cubed([member.story.name for member in grouping.members])


def candidate_shares(judge: Judge, events: EventSet) -> tuple[float, float]:
    """Of the links among all pairs, the share that is found; and the share of pairs that is scored."""
    readings = Reading.of_many(judge.scorer, _articles(events))
    texts = [readings[group[0]] for group in twins_of(readings)]
    pairs = ScoredPairs(judge, texts)
    score_candidates(pairs, term_matrix([each.analysis for each in texts]))
    found, scored = int(pairs.is_link.sum()), len(pairs.verdicts)
    everything = pairs.score(*np.triu_indices(len(texts), 1), "Scoring all pairs")
    return found / int(pairs.is_link.sum()), scored / len(everything)


def _articles(events: EventSet) -> list[Article]:
    return [Article.from_record(record) for record in events.records]
