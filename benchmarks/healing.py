"""How near a collection with `auto_merge` comes to a batch: `python -m benchmarks.healing DATA`."""

import random
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from benchmarks.parts.story_accuracy import COLLECTION, batch_score
from benchmarks.parts.story_sets import EventSet, event_sets
from samestory.collection import Collection, Filter, Paging
from samestory.collection.db.database import Database
from samestory.collection.store import Store
from samestory.scoring.engine import Engine
from samestory.scoring.judge import Judge
from samestory.settings import read_settings
from samestory_training.reporting.summaries import markdown

_CACHE_BYTES = 1 << 30  # so that no article is embedded twice


def main(
    data: Annotated[Path, typer.Argument(exists=True, help="The folder with events/.")],
    valid: Annotated[bool, typer.Option(help="On the validation articles, for choosing settings.")] = False,
    titles: Annotated[bool, typer.Option(help="From the titles alone.")] = False,
    shuffles: Annotated[int, typer.Option(min=1)] = 3,
    database: Annotated[str | None, typer.Option(help="Instead of a temporary SQLite file.")] = None,
) -> None:
    sets = event_sets(data, "valid" if valid else "test")
    if titles:
        sets = [_titles_of(each) for each in sets if all(record["title"] for record in each.records)]
    with (
        TemporaryDirectory() as folder,
        closing(Engine.for_stories(read_settings(cache_bytes=_CACHE_BYTES))) as engine,
        closing(Database(database or f"{folder}/collections.sqlite")) as opened,
    ):
        store, judge = Store(opened, engine), Judge.of(engine.scorer())
        print(markdown([["B-cubed F1", *(each.name for each in sets), "mean"]], aligned=False))
        _row("one batch", [batch_score(judge, each) for each in sets])
        orders = {"in the file's order": None} | {f"shuffle {seed + 1}": seed for seed in range(shuffles)}
        for way, at_once, auto_merge in (
            ("`auto_merge`, 100 a call", 100, True),
            ("`auto_merge`, one a call", 1, True),
            ("without it", 100, False),
        ):
            for order, seed in orders.items():
                _row(f"{way}, {order}", [_score(store, each, seed, at_once, auto_merge) for each in sets])
    print(f"\nmodel: {judge.scorer.identity(judge.method)}")


def _row(name: str, scores: list[float]) -> None:
    print(f"| {name} | {' | '.join(f'{each:.3f}' for each in scores)} | {fmean(scores):.4f} |", flush=True)


def _titles_of(events: EventSet) -> EventSet:
    return replace(events, records=[record | {"text": ""} for record in events.records])


def _score(store: Store, events: EventSet, seed: int | None, at_once: int, auto_merge: bool) -> float:
    records = events.records
    if seed is not None:
        records = random.Random(seed).sample(records, len(records))
    store.configure(COLLECTION, {"auto_merge": auto_merge})
    for start in range(0, len(records), at_once):
        Collection(store, COLLECTION).add(records[start : start + at_once])
    story_of, cursor = dict[str, str](), ""
    while True:
        page = Collection(store, COLLECTION).articles(Filter(), Paging.from_cursor(1000, cursor))
        story_of |= {each.id: each.story for each in page.items}
        if not (cursor := page.next_cursor or ""):
            break
    Collection(store, COLLECTION).delete()
    return events.b_cubed([story_of[each["id"]] for each in events.records])


if __name__ == "__main__":
    typer.run(main)
