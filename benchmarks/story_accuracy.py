"""How well samestory groups labelled events: as a batch, and one article at a time."""

import random
import shutil
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from app.errors import InputError
from app.records.article import Article
from app.scoring.analysis import Analysis
from app.scoring.engine import Engine
from app.store.database import Database
from app.store.store import Store
from app.stories.batch import group_into_stories, identical_groups
from app.stories.candidates import score_candidates
from app.stories.judge import Judge
from app.stories.neighbours import term_matrix
from app.stories.pairs import ScoredPairs
from benchmarks.story_sets import EventSet

COLLECTION = "benchmark"


def batch_score(judge: Judge, events: EventSet) -> float:
    stories = group_into_stories(judge, _analyses(judge, events), [each["id"] for each in events.records])
    story_of = {article: story.representative for story in stories for article in story.articles}
    return events.b_cubed([story_of[article] for article in range(len(events.records))])


def collection_score(engine: Engine, events: EventSet, seed: int, filled: Path | None = None) -> float:
    """Into a new collection, or into a copy of the database `filled`."""
    story_of = {}
    with TemporaryDirectory() as folder:
        path = Path(folder, "collections.sqlite")
        if filled:
            shutil.copy(filled, path)
        with closing(Database(str(path))) as database:
            store = Store(database, engine)
            for record in random.Random(seed).sample(events.records, len(events.records)):
                (placement,), _ = store.add(COLLECTION, [record])
                if isinstance(placement, InputError):
                    raise placement
                story_of[placement.id] = placement.story
    return events.b_cubed([story_of[record["id"]] for record in events.records])


def candidate_shares(judge: Judge, events: EventSet) -> tuple[float, float]:
    """Of the links among all pairs, the share that is found; and the share of pairs that is scored."""
    analyses = _analyses(judge, events)
    linkable = [row for row, analysis in enumerate(analyses) if not analysis.is_generic]
    texts = [analyses[group[0]] for group in identical_groups(analyses, linkable)]
    pairs = ScoredPairs(judge, texts)
    score_candidates(pairs, term_matrix(texts))
    found, scored = int(pairs.is_link.sum()), len(pairs.verdicts)
    everything = pairs.score(*np.triu_indices(len(texts), 1), "Scoring all pairs")
    return found / int(pairs.is_link.sum()), scored / len(everything)


def _analyses(judge: Judge, events: EventSet) -> list[Analysis]:
    return [judge.scorer.analyse(Article.from_record(record)) for record in events.records]
