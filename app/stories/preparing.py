"""Reads a batch's articles while the encoder embeds the short ones that were read before."""

from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from itertools import islice

import numpy as np

from app.records.article import Article
from app.scoring.reading import Reading
from app.scoring.scorer import Scorer
from app.stories.judge import SHORT_TERMS
from app.stories.pairs import Track
from app.work import checkpoint, return_freed_memory, waiting

_ARTICLES_PER_STEP = 512
_MOST_EXACT_STEPS = 100  # beyond them, all embeddings are kept in half precision
_STEPS_AT_ONCE = 2  # so that the encoder's streams never wait for the end of one


def is_short(reading: Reading) -> bool:
    """Such an article is looked up by its embedding too."""
    return reading.analysis.length < SHORT_TERMS


def prepared(scorer: Scorer, articles: Iterable[Article], track: Track) -> list[Reading]:
    """The short ones carry their embeddings, so that no cache need hold a whole batch."""
    steps: list[Future[list[Reading]]] = []
    background = ThreadPoolExecutor(_STEPS_AT_ONCE, "embedding")
    try:
        unread = iter(articles)
        while some := list(islice(unread, _ARTICLES_PER_STEP)):
            is_large = len(steps) >= _MOST_EXACT_STEPS
            steps.append(background.submit(_with_vectors, scorer, Reading.of_many(scorer, some), is_large))
        readings = []
        for step in track(range(len(steps)), "Embedding short articles"):
            checkpoint()
            with waiting():
                read = steps[step].result()
            is_too_exact = step < _MOST_EXACT_STEPS < len(steps)  # or the order of the input would matter
            readings += _with_vectors(scorer, read, halved=True) if is_too_exact else read
        if len(steps) > _MOST_EXACT_STEPS:
            steps.clear()
            scorer.cache.clear()  # of second copies
            return_freed_memory()
        return readings
    finally:
        with waiting():
            background.shutdown(cancel_futures=True)


def _with_vectors(scorer: Scorer, readings: list[Reading], halved: bool) -> list[Reading]:
    short = [place for place, reading in enumerate(readings) if is_short(reading)]
    if short:
        vectors = scorer.embeddings([readings[place].analysis for place in short])
        vectors = vectors.astype(np.float16 if halved else np.float32, copy=False)
        for place, vector in zip(short, vectors, strict=True):
            readings[place] = replace(
                readings[place], analysis=replace(readings[place].analysis, vector=vector)
            )
    return readings
