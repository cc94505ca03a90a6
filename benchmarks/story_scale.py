"""How time and memory grow with the number of headlines."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from app.records.article import Article
from app.scoring.engine import Engine
from app.settings import read_settings
from app.store.arrivals import Arrival
from app.store.database import Database
from app.store.ingestion import Ingestion
from app.store.membership import start_story
from app.store.store import Store
from benchmarks.story_accuracy import COLLECTION

Records = Sequence[dict[str, Any]]
_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


def time_command(records: Records, folder: Path) -> tuple[float, int, Records]:
    """Seconds, peak bytes and output of `samestory dedup`, start-up included."""
    source, out = folder / f"{len(records)}.jsonl", folder / f"{len(records)}.stories.jsonl"
    source.write_text("".join(f"{json.dumps(record)}\n" for record in records))
    command = [str(Path(sys.executable).with_name("samestory")), "dedup", str(source), "--out", str(out)]
    started = time.perf_counter()
    process = subprocess.Popen(command)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    with out.open(encoding="utf-8") as lines:
        return seconds, usage.ru_maxrss * _RSS_UNIT, [row for row in map(json.loads, lines) if row["story"]]


def fill_collection(store: Store, grouped: Records) -> None:
    """Stores and indexes records in the `story` that each has, which is quicker than matching."""
    judge = store.configure(COLLECTION, {"window_hours": None}).judge(store.engine)
    with store.changing(COLLECTION) as ledger:
        ingestion, stories = Ingestion(ledger, judge), dict[str, int]()
        for record in grouped:
            relation = "same_event" if record["story"] in stories else "new"
            if relation == "new":
                stories[record["story"]] = start_story(ledger)[0]
            arrival = Arrival.of(judge.scorer, Article.from_record(record))
            ingestion.store(record["id"], arrival, stories[record["story"]], relation=relation)


def time_additions(paths: Sequence[Path], records: Records) -> list[list[float]]:
    """Seconds for each addition to each database. They take turns, each with a cache that starts empty."""
    with ExitStack() as stack:
        stores = [
            Store(
                stack.enter_context(closing(Database(str(path)))),
                stack.enter_context(closing(Engine.from_settings(read_settings()))),
            )
            for path in paths
        ]
        seconds: list[list[float]] = [[] for _ in stores]
        for record in records:
            for store, taken in zip(stores, seconds, strict=True):
                started = time.perf_counter()
                store.add(COLLECTION, [record])
                taken.append(time.perf_counter() - started)
        return seconds
