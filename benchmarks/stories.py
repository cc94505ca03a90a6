"""Measures de-duplication: `python -m benchmarks.stories DATA`. Prints the tables of docs/stories.md."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from app.files import read_records
from app.scoring.engine import Engine
from app.settings import read_settings
from app.store.database import Database
from app.store.store import Store
from app.stories.judge import Judge
from benchmarks.story_accuracy import batch_score, candidate_shares, collection_score
from benchmarks.story_peers import PEERS, measure_peer
from benchmarks.story_scale import fill_collection, time_additions, time_command
from benchmarks.story_sets import EventSet, event_sets
from training.reporting.summaries import markdown

_TIMED_ADDITIONS = 1000
_SHUFFLES = 3
_CACHE_BYTES = 1 << 30  # for the untimed parts, so that no article is embedded twice


def main(
    data: Annotated[Path, typer.Argument(exists=True, help="The folder with events/ and stream/uci.")],
    headlines: Annotated[
        int, typer.Option(min=0, help="The large size; 0 measures accuracy only.")
    ] = 100_000,
) -> None:
    with TemporaryDirectory() as folder:
        # First, because a child's peak memory starts from its parent's.
        filled = _scale(data, headlines, Path(folder)) if headlines else None
        _accuracy(data, filled, headlines)


def _scale(data: Path, headlines: int, folder: Path) -> Path:
    stream = [
        {name: record.fields[name] for name in ("id", "title", "published")}
        for record in read_records(data / "stream/uci/articles.jsonl.gz")
    ]
    sizes = (headlines // 10, headlines)
    runs = [time_command(stream[:size], folder) for size in sizes]
    _header("", *(f"{size:,} headlines" for size in sizes), "ratio")
    _ratio_row("`samestory dedup`, seconds", [seconds for seconds, _, _ in runs])
    _ratio_row("`samestory dedup`, peak MB", [peak / 1e6 for _, peak, _ in runs])
    # The small collection is the end of the large one, so that both meet the same continuing stories.
    paths = [folder / f"{size}.sqlite" for size in sizes]
    with closing(Engine.from_settings(read_settings())) as engine:
        for size, path in zip(sizes, paths, strict=True):
            with closing(Database(str(path))) as database:
                fill_collection(Store(database, engine), runs[-1][2][-size:])
    _ratio_row("SQLite file, MB", [path.stat().st_size / 1e6 for path in paths])
    seconds = time_additions(paths, stream[headlines : headlines + _TIMED_ADDITIONS])
    _ratio_row("adding one, mean ms", [1000 * fmean(each) for each in seconds])
    _ratio_row("adding one, median ms", [1000 * median(each) for each in seconds])
    return paths[-1]


def _accuracy(data: Path, filled: Path | None, headlines: int) -> None:
    valid, test = event_sets(data, "valid"), event_sets(data, "test")
    columns = (*(each.name for each in test), "mean")
    _header("B-cubed F1", *columns)
    for name, distances in PEERS.items():
        threshold, scores = measure_peer(distances, valid, test)
        _mean_row(f"{name}, threshold {threshold:.3f}", scores)
    with closing(Engine.from_settings(read_settings(cache_bytes=_CACHE_BYTES))) as engine:

        def shuffled(events: EventSet, start: Path | None) -> float:
            return fmean(collection_score(engine, events, seed, start) for seed in range(_SHUFFLES))

        judge = Judge.of(engine.scorer())
        _mean_row("samestory, one batch", [batch_score(judge, each) for each in test])
        _mean_row("samestory, one at a time, shuffled", [shuffled(each, None) for each in test])
        for order, seed in (("in the file's order", None), ("shuffled once", 0)):
            scores = [collection_score(engine, each, seed, auto_merge=True) for each in test]
            _mean_row(f"with `auto_merge`, {order}", scores)
        if filled:
            scores = [shuffled(each, filled) for each in test]
            _mean_row(f"the same, among {headlines:,} headlines", scores)
        shares = [candidate_shares(judge, each) for each in test]
        _header("candidate search", *columns)
        _mean_row("share of all links found", [found for found, _ in shares])
        _mean_row("share of all pairs scored", [scored for _, scored in shares])
        print(f"\nmodel: {judge.scorer.identity(judge.method)}, threshold {judge.threshold:.3f}")


def _header(*cells: str) -> None:
    print(f"\n{markdown([cells], aligned=False)}", flush=True)


def _mean_row(label: str, values: Sequence[float]) -> None:
    print(f"| {label} | {' | '.join(f'{value:.3f}' for value in (*values, fmean(values)))} |", flush=True)


def _ratio_row(label: str, values: Sequence[float]) -> None:
    small, large = values
    print(f"| {label} | {small:,.1f} | {large:,.1f} | {large / small:.2f}× |", flush=True)


if __name__ == "__main__":
    typer.run(main)
