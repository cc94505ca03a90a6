"""Leads an archive through the stages. It keeps a few numbers for each article, and no text."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samestory.errors import InputError
from samestory.progress import progress, say, track
from samestory.records.article import Article
from samestory.stories.archive import parts
from samestory.stories.archive.census import take_census
from samestory.stories.archive.cutting import cut
from samestory.stories.archive.job import Job
from samestory.stories.archive.numbering import Numbering
from samestory.stories.archive.runner import Ref, Runner, shuffle
from samestory.stories.archive.search import find_neighbours, shard_count
from samestory.stories.archive.sketching import FACTS, Block, sketch
from samestory.stories.batch.outcomes import GroupedRow

_FIRST_BLOCKS = 1000  # rows; small, so that a small archive too keeps every core busy
_BLOCKS_BEFORE_GROWING = 64
_BLOCK_CHARS = 64 << 20
_GPU_SHARE = 0.25  # of one task, which spends most of its time on the CPU


class Archive:
    def __init__(self, runner: Runner, job: Job, articles: Iterable[Article | None]) -> None:
        """Streams the rows to the cluster, and waits for their sketches. None is a row without an article."""
        self._runner, self._job = runner, job
        self._blocks: list[Ref] = []
        self._sketches: list[Ref] = []
        self._starts = [0]
        gpus = _GPU_SHARE * job.wants_gpu
        runner.get(runner.run(_try_out, job, gpus=gpus)[0])  # before hours of reading
        reports = []
        with progress("Reading") as report:
            for block in _blocks(articles, job.part_size):
                self._blocks.append(runner.put(block))
                facts, sketches = runner.run(sketch, job, self._blocks[-1], results=2, gpus=gpus)
                reports.append(facts)
                self._sketches.append(sketches)
                self._starts.append(self._starts[-1] + len(block))
                report(self._starts[-1], None)
        self.faults: dict[int, InputError] = {}  # articles without words, by row
        self._facts = np.empty(self._starts[-1], FACTS)
        for start, ref in zip(self._starts, track(reports, "Analysing"), strict=False):
            found, faults = runner.get(ref)
            self._facts[start : start + len(found)] = found
            self.faults |= {start + place: fault for place, fault in faults.items()}
        self.rows = len(self._facts)
        self.usable = int(self._facts["is_usable"].sum())
        self.with_ids = int(np.count_nonzero(self._facts["id_and_text"]))

    def outcomes(self, by_ids: bool) -> Iterator[GroupedRow | None]:
        """One for each row, in order. Other articles are named by their ids, or else by their rows."""
        if not self.usable:
            yield from [None] * self.rows
            return
        runner, numbering = self._runner, Numbering.of(self._facts, by_ids)
        self._facts = np.empty(0, FACTS)
        entries = [runner.put(each) for each in np.split(numbering.entries, self._starts[1:-1])]
        census, neighbours = self._search(numbering.entries, entries)
        part_of = cut(runner, neighbours, numbering.ties, self._job.part_size)
        count, where, starts = int(part_of.max()) + 1, runner.put(part_of), runner.put(np.array(self._starts))
        blocks = zip(self._blocks, self._sketches, entries, self._starts, strict=False)
        articles = shuffle(
            runner, [runner.run(parts.send_articles, *each, where)[0] for each in blocks], count
        )
        lists = shuffle(
            runner, [runner.run(parts.send_neighbours, each, where)[0] for each in neighbours], count
        )
        grouped = [
            runner.run(
                parts.group_part, self._job, by_ids, census, starts, *runner.run(parts.gather, *near), *own
            )[0]
            for own, near in zip(articles, lists, strict=True)
        ]
        del articles, lists, neighbours  # lets the cluster free them as it goes
        say(f"parts: {count:,}, articles in the largest: {np.bincount(part_of).max():,}")
        runner.wait(grouped, "Grouping")
        collected = [runner.run(parts.collect, *each)[0] for each in shuffle(runner, grouped, len(entries))]
        for block, ref in enumerate(track(collected, "Writing")):
            yield from map(runner.get(ref).get, range(*self._starts[block : block + 2]))

    def _search(self, numbering: NDArray[Any], entries: list[Ref]) -> tuple[Ref, list[Ref]]:
        texts = np.sort(numbering["number"][numbering["is_searched"]])
        shards = shard_count(len(texts), self._job.part_size)
        sampled = texts[np.arange(shards) * len(texts) // shards] if len(texts) else texts
        census = take_census(self._runner, self._sketches, entries, sampled)
        return census, find_neighbours(self._runner, self._sketches, entries, census, self.usable, shards)


def _try_out(job: Job) -> None:
    job.judge()


def _blocks(articles: Iterable[Article | None], part_size: int) -> Iterator[Block]:
    block: list[Article | None] = []
    chars = 0
    for rows, article in enumerate(articles):
        block.append(article)
        chars += sum(map(len, article.titles + article.texts)) if article else 0
        if (
            len(block) >= min(part_size, max(_FIRST_BLOCKS, rows // _BLOCKS_BEFORE_GROWING))
            or chars > _BLOCK_CHARS
        ):
            yield block
            block, chars = [], 0
    if block:
        yield block
