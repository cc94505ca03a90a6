"""Reads a batch's articles while the encoder embeds the short ones that were read before."""

from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice

import numpy as np

from samestory.memory import return_freed_memory
from samestory.records.article import Article
from samestory.scoring.levels.story import is_short
from samestory.scoring.reading import Reading, vectors_of
from samestory.scoring.scorer import Scorer
from samestory.stories.pairs import Track

_ARTICLES_PER_STEP = 512
_MOST_EXACT_STEPS = 100  # beyond them, all embeddings are kept in half precision
_STEPS_AT_ONCE = 2  # so that the encoder's streams never wait for the end of one


def prepared(scorer: Scorer, articles: Iterable[Article], track: Track) -> list[Reading]:
    """The short ones carry their embeddings, so that no cache need hold a whole batch."""
    steps: list[Future[list[Reading]]] = []
    background = ThreadPoolExecutor(_STEPS_AT_ONCE, "embedding")

    def embedded(readings: list[Reading]) -> list[Reading]:
        if is_large := len(steps) > _MOST_EXACT_STEPS:
            scorer.cache.clear()  # of second copies
        return _with_vectors(readings, is_large)

    try:
        unread = iter(articles)
        while some := list(islice(unread, _ARTICLES_PER_STEP)):
            steps.append(background.submit(embedded, Reading.of_many(scorer, some)))
        readings = []
        for step in track(range(len(steps)), "Embedding short articles"):
            read = steps[step].result()
            is_too_exact = step <= _MOST_EXACT_STEPS < len(steps)  # or the order of the input would matter
            readings += _with_vectors(read, halved=True) if is_too_exact else read
        if len(steps) > _MOST_EXACT_STEPS:
            steps.clear()
            return_freed_memory()
        return readings
    finally:
        background.shutdown(cancel_futures=True)


def _with_vectors(readings: list[Reading], halved: bool) -> list[Reading]:
    short = [place for place, reading in enumerate(readings) if is_short(reading)]
    for place, vector in zip(short, vectors_of([readings[place] for place in short]), strict=True):
        readings[place] = readings[place].with_vector(vector.astype(np.float16) if halved else vector)
    return readings
