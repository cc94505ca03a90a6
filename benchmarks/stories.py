"""How well a batch is grouped: `python -m benchmarks.stories DATA`. See docs/internals/accuracy.md."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer

from benchmarks.parts.story_accuracy import batch_score, candidate_shares
from benchmarks.parts.story_peers import PEERS, measure_peer
from benchmarks.parts.story_sets import EventSet, event_sets
from samestory.scoring.engine import Engine
from samestory.scoring.judge import Judge
from samestory.settings import read_settings
from samestory.tasks import AUTO_MODEL
from samestory_training.reporting.summaries import markdown

_CACHE_BYTES = 1 << 30  # so that no article is embedded twice


def main(
    data: Annotated[Path, typer.Argument(exists=True, help="The folder with events/.")],
    model: str = AUTO_MODEL,
    valid: Annotated[bool, typer.Option(help="On the validation articles, for choosing settings.")] = False,
    peers: Annotated[bool, typer.Option(help="Also the other methods, which take minutes.")] = True,
    candidates: Annotated[bool, typer.Option(help="Also the candidate search against all pairs.")] = False,
) -> None:
    sets = event_sets(data, "valid" if valid else "test")
    _header("B-cubed F1", sets)
    for name, distances in PEERS.items() if peers else ():
        threshold, scores = measure_peer(distances, event_sets(data, "valid"), sets)
        _mean_row(f"{name}, threshold {threshold:.3f}", scores)
    with closing(Engine.for_stories(read_settings(cache_bytes=_CACHE_BYTES))) as engine:
        judge = Judge.of(engine.scorer(model))
        _mean_row("samestory, one batch", [batch_score(judge, each) for each in sets])
        titles = [only for each in sets if (only := each.titles_only()).records]
        _header("B-cubed F1, titles only", titles)
        _mean_row("samestory, one batch", [batch_score(judge, each) for each in titles])
        if candidates:
            shares = [candidate_shares(judge, each) for each in sets]
            _header("candidate search", sets)
            _mean_row("share of all links found", [found for found, _ in shares])
            _mean_row("share of all pairs scored", [scored for _, scored in shares])
        print(f"\nmodel: {judge.scorer.identity(judge.method)}, threshold {judge.threshold:.3f}")


def _header(title: str, sets: Sequence[EventSet]) -> None:
    print(f"\n{markdown([[title, *(each.name for each in sets), 'mean']], aligned=False)}", flush=True)


def _mean_row(label: str, values: Sequence[float]) -> None:
    print(f"| {label} | {' | '.join(f'{value:.3f}' for value in (*values, fmean(values)))} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
