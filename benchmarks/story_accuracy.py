"""How well samestory groups labelled events: as a batch, and one article at a time."""

import random
import shutil
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from app.errors import InputError
from app.records.article import Article
from app.scoring.engine import Engine
from app.scoring.reading import Reading
from app.store.database import Database
from app.store.queries import Queries
from app.store.store import Store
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


def collection_score(
    engine: Engine, events: EventSet, seed: int | None, filled: Path | None = None, auto_merge: bool = False
) -> float:
    """Into a new collection, or into a copy of the database `filled`. No seed keeps the order of the file."""
    records = list(events.records)
    if seed is not None:
        records = random.Random(seed).sample(records, len(records))
    with TemporaryDirectory() as folder:
        path = Path(folder, "collections.sqlite")
        if filled:
            shutil.copy(filled, path)
        with closing(Database(str(path))) as database:
            store = Store(database, engine)
            store.configure(COLLECTION, {"auto_merge": auto_merge})
            for outcome in store.add(COLLECTION, records)[0]:
                if isinstance(outcome, InputError):
                    raise outcome
            stories = [Queries(store).article(COLLECTION, each["id"])["story"] for each in events.records]
    return events.b_cubed(stories)


def candidate_shares(judge: Judge, events: EventSet) -> tuple[float, float]:
    """Of the links among all pairs, the share that is found; and the share of pairs that is scored."""
    readings = [Reading.of(judge.scorer, article) for article in _articles(events)]
    texts = [readings[group[0]] for group in twins_of(readings)]
    pairs = ScoredPairs(judge, texts)
    score_candidates(pairs, term_matrix([each.analysis for each in texts]))
    found, scored = int(pairs.is_link.sum()), len(pairs.verdicts)
    everything = pairs.score(*np.triu_indices(len(texts), 1), "Scoring all pairs")
    return found / int(pairs.is_link.sum()), scored / len(everything)


def _articles(events: EventSet) -> list[Article]:
    return [Article.from_record(record) for record in events.records]
