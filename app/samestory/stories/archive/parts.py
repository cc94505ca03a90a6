"""The last stage: a part's articles meet in one task, and their outcomes go back to their rows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from samestory.records.article import Article
from samestory.scoring.reading import Reading
from samestory.stories.archive.census import Census
from samestory.stories.archive.job import Job
from samestory.stories.archive.runner import Parcel, objects, rows_of
from samestory.stories.archive.sketching import Block, Sketch
from samestory.stories.batch.candidates import TERM_NEIGHBOURS
from samestory.stories.batch.context import ArchiveContext
from samestory.stories.batch.grouping import group_readings
from samestory.stories.batch.neighbours import Indices, Neighbours
from samestory.stories.batch.outcomes import GroupedRow, outcomes_of
from samestory.stories.pairs import untracked


class _PartArticle(NamedTuple):
    place: int  # its row in the archive
    number: int
    article: Article
    vector: bytes | None
    has_shared_page: bool


def send_articles(
    block: Block, sketches: Sequence[Sketch | None], entries: NDArray[Any], start: int, parts: Indices
) -> Parcel:
    rows = enumerate(zip(block, sketches, entries.tolist(), strict=True), start)
    sent = [
        _PartArticle(place, number, article, None if sketch.is_trimmed else sketch.vector, has_shared_page)
        for place, (article, sketch, (number, _, has_shared_page)) in rows
        if article and sketch
    ]
    return parts[[each.number for each in sent]], objects(sent)


def send_neighbours(neighbours: NDArray[Any], parts: Indices) -> Parcel:
    part = parts[neighbours["row"]]
    kept = (part == parts[neighbours["other"]]) & (neighbours["rank"] < TERM_NEIGHBOURS)
    return part[kept], neighbours[kept]


def gather(*parcels: Parcel) -> NDArray[Any]:
    return rows_of(parcels)


def group_part(
    job: Job, by_ids: bool, census: Census, starts: Indices, neighbours: NDArray[Any], *parcels: Parcel
) -> Parcel:
    """Addresses each outcome to its block; `starts` are the blocks' first rows."""
    part: list[_PartArticle] = rows_of(parcels).tolist()
    judge = job.judge(device="cpu" if job.wants_gpu else None)
    readings = list(map(_as_sketched, part, Reading.of_many(judge.scorer, [each.article for each in part])))
    numbers = np.array([each.number for each in part])
    order = np.argsort(numbers)
    row, other = (order[numbers.searchsorted(neighbours[end], sorter=order)] for end in ("row", "other"))
    around = ArchiveContext(census.rarity_of, Neighbours(row, other, neighbours["rank"].astype(np.int64)))
    ids = [str(each.article.id if by_ids else each.place) for each in part]
    outcomes = outcomes_of(group_readings(judge, readings, ids, untracked, around), ids)
    places = [each.place for each in part]
    return starts.searchsorted(places, "right") - 1, objects(list(zip(places, outcomes, strict=True)))


def collect(*parcels: Parcel) -> dict[int, GroupedRow]:
    return dict(rows_of(parcels).tolist())


def _as_sketched(part_article: _PartArticle, reading: Reading) -> Reading:
    """A part may hold so few of a page's many items that it would take them for one article."""
    vector = np.frombuffer(part_article.vector, np.float32) if part_article.vector else None
    address = None if part_article.has_shared_page else reading.address
    return replace(reading.with_vector(vector), address=address)
