"""Reads a batch's articles while the encoder embeds the short ones that were read before."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

from app.records.article import Article
from app.scoring.reading import Reading
from app.scoring.scorer import Scorer
from app.stories.judge import SHORT_TERMS
from app.stories.pairs import Track
from app.work import checkpoint, waiting

_ARTICLES_PER_STEP = 512
_STEPS_AT_ONCE = 2  # so that the encoder's streams never wait for the end of one


def is_short(reading: Reading) -> bool:
    """Such an article is looked up by its embedding too."""
    return reading.analysis.length < SHORT_TERMS


def prepared(scorer: Scorer, articles: Sequence[Article], track: Track) -> list[Reading]:
    """The short ones carry their embeddings, so that no cache need hold a whole batch."""
    steps: list[Future[list[Reading]]] = []
    background = ThreadPoolExecutor(_STEPS_AT_ONCE, "embedding")
    try:
        for start in track(range(0, len(articles), _ARTICLES_PER_STEP), "Analysing"):
            read = Reading.of_many(scorer, articles[start : start + _ARTICLES_PER_STEP])
            steps.append(background.submit(_with_vectors, scorer, read))
        readings = []
        for step in track(range(len(steps)), "Embedding short articles"):
            checkpoint()
            with waiting():
                readings += steps[step].result()
        return readings
    finally:
        with waiting():
            background.shutdown(cancel_futures=True)


def _with_vectors(scorer: Scorer, readings: list[Reading]) -> list[Reading]:
    short = [place for place, reading in enumerate(readings) if is_short(reading)]
    if short:
        vectors = scorer.embeddings([readings[place].analysis for place in short])
        for place, vector in zip(short, vectors, strict=True):
            readings[place] = replace(
                readings[place], analysis=replace(readings[place].analysis, vector=vector)
            )
    return readings
