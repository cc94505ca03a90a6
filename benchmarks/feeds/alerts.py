"""A watch on everything, against the arrivals' answers: `python -m benchmarks.feeds.alerts DATA`."""

from collections.abc import Container, Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from samestory.collection import Collection, Database, Store, WatchFilter
from samestory.collection.results import Placement
from samestory.scoring.engine import Engine
from samestory.settings import read_settings
from samestory_training.data.loading import load_dataset
from samestory_training.evaluation.feeds import Feed, feeds_of
from samestory_training.reporting.summaries import markdown

_FIGURES = ("alert_f1", "news_swallowed", "repeats_alerted")


def main(
    data: Annotated[Path, typer.Argument(exists=True, help="The folder with developments/.")],
    name: Annotated[str, typer.Option("--set")] = "rss_en",
    valid: Annotated[bool, typer.Option(help="On the validation part, for choosing settings.")] = False,
    per_call: Annotated[int, typer.Option(min=1)] = 20,
) -> None:
    rows = [["model-labelled", "alerts", "alert F1", "news swallowed", "repeats alerted"]]
    for feed in feeds_of(load_dataset(data / "developments" / name), "valid" if valid else "test"):
        answers, watched = _replayed(feed, per_call)
        news = {each.id for each in answers if each.repeats is None}
        for title, alerted in (("answers with `repeats: null`", news), ("the watch", watched)):
            alerts = _scored(feed, answers, alerted)
            figures = feed.tally(
                [x.story for x in answers], [x.development for x in answers], alerts
            ).figures()
            rows.append([title, f"{len(alerted):,}", *(f"{figures[each]:.3f}" for each in _FIGURES)])
    print(markdown(rows))


def _replayed(feed: Feed, per_call: int) -> tuple[list[Placement], set[str]]:
    """The answers on arrival, and the articles that set the watch off."""
    records = [
        {"id": str(place), "title": each.title, "text": each.text, "source": each.source}
        | {"published": each.published and each.published.isoformat()}
        for place, each in enumerate(feed.documents)
    ]
    with (
        TemporaryDirectory() as folder,
        closing(Engine.for_stories(read_settings())) as engine,
        closing(Database(f"{folder}/collections.sqlite")) as database,
    ):
        collection = Collection(Store(database, engine), "feed")
        collection.save_watch("all", WatchFilter())
        calls = (collection.add(records[at : at + per_call]) for at in range(0, len(records), per_call))
        answers = [each for call in calls for each in call.outcomes if isinstance(each, Placement)]
        alerted, cursor = set[str](), ""
        while (page := collection.alerts("all", cursor, len(records))).items:
            alerted, cursor = alerted | {each.article.id for each in page.items}, page.next_cursor
    return answers, alerted


def _scored(feed: Feed, answers: Sequence[Placement], alerted: Container[str]) -> list[bool]:
    """An article without a label is not scored, so the first scored one that repeats it takes its alert."""
    labels, alerts, told = feed.developments, [], set()
    for answer, label in zip(answers, labels, strict=True):
        first = answer.repeats or answer.id
        alerts.append(answer.id in alerted or not (labels[int(first)] or first in told))
        told |= {first} if label else set()
    return alerts


if __name__ == "__main__":
    typer.run(main)
