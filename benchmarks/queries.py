"""What a collection's queries cost at two sizes: `python -m benchmarks.queries DATA`."""

import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import typer

from app.files import read_records
from app.records.article import Article
from app.scoring.engine import Engine
from app.settings import read_settings
from app.store.database import Database
from app.store.filters import Filter
from app.store.paging import Paging
from app.store.queries import Queries
from app.store.ranking import Sort, StoryListing
from app.store.store import Store
from benchmarks.story_accuracy import COLLECTION
from benchmarks.story_scale import fill_collection
from training.reporting.summaries import markdown

_REPEATS = 15
_PAGE = 20


def main(
    data: Annotated[Path, typer.Argument(exists=True, help="The folder with stream/uci.")],
    headlines: Annotated[int, typer.Option(min=1000, help="The larger size.")] = 100_000,
    database: Annotated[
        list[str] | None,
        typer.Option(help="Two databases, the smaller's first. One that is filled is reused."),
    ] = None,
) -> None:
    stream = [
        record.fields for record in islice(read_records(data / "stream/uci/articles.jsonl.gz"), headlines)
    ]
    # The small collection is the end of the large one, so that their last days are the same.
    records = [
        each | {"story": each["event"], "url": f"https://news.example/{each['id']}"} for each in stream
    ]
    sizes = (headlines // 10, headlines)
    with ExitStack() as stack:
        folder = stack.enter_context(TemporaryDirectory())
        engine = stack.enter_context(closing(Engine.from_settings(read_settings())))
        asked = []
        for size, location in zip(
            sizes, database or [f"{folder}/{size}.sqlite" for size in sizes], strict=True
        ):
            store = Store(stack.enter_context(closing(Database(location))), engine)
            if not store.present_or_default(COLLECTION).articles:
                fill_collection(store, records[-size:])
            asked.append(_queries(Queries(store), records[-1]))
        table = [["ms for a page of 20", *(f"{size:,}" for size in sizes), "ratio"]]
        for name in asked[0]:
            small, large = _milliseconds([each[name] for each in asked])
            table.append([name, f"{small:.1f}", f"{large:.1f}", f"{large / small:.2f}"])
    print(markdown(table))


def _queries(queries: Queries, last: dict[str, Any]) -> dict[str, Callable[[], object]]:
    published = Article.from_record(last).published
    assert published
    recent = Filter(since=published.start, until=published.end)  # the headlines have days, not times

    def stories(wanted: Filter, sort: Sort | None = None, min_size: int = 1) -> Callable[[], object]:
        return lambda: queries.stories(COLLECTION, StoryListing(wanted, sort, min_size, _PAGE))

    def articles(wanted: Filter) -> Callable[[], object]:
        return lambda: queries.articles(COLLECTION, wanted, Paging(_PAGE))

    collection, number = queries.last_change(COLLECTION)
    cursor = f"{collection}-{number - 500}-{int(time.time())}"
    return {
        "the collection": lambda: queries.collection(COLLECTION),
        "stories by `size`": stories(Filter(), "size"),
        "stories by `latest`, `min_size` 5": stories(Filter(), "latest", 5),
        "stories of the last day by `sources`": stories(recent, "sources"),
        "stories of the last day by `rising`": stories(recent, "rising"),
        "stories of a `source` by `latest`": stories(Filter(source="Reuters"), "latest"),
        "stories of a `language` by `latest`": stories(Filter(language="en"), "latest"),
        "stories with a common `q` by `latest`": stories(Filter(q="new"), "latest"),
        "stories of the last day with `q`": stories(replace(recent, q="apple OR google"), "size"),
        "articles of the last day": articles(recent),
        "articles of a `source`": articles(Filter(source="Reuters")),
        "articles with a `url`": articles(Filter(url=last["url"])),
        "articles with `relation` `new`": articles(Filter(relation="new")),
        "articles with a common `q`": articles(Filter(q="new")),
        "articles with a rare `q`": articles(Filter(q=f'"{last["title"]}"')),
        "changes from the start, `full`": lambda: queries.changes(COLLECTION, "", _PAGE, full=True),
        "changes near the end": lambda: queries.changes(COLLECTION, cursor, _PAGE),
    }


def _milliseconds(calls: Sequence[Callable[[], object]]) -> list[float]:
    """The calls take turns, so that a busy moment of the machine slows each alike."""
    seconds: list[list[float]] = [[] for _ in calls]
    for _ in range(_REPEATS):
        for call, taken in zip(calls, seconds, strict=True):
            started = time.perf_counter()
            call()
            taken.append(time.perf_counter() - started)
    return [1000 * median(each) for each in seconds]


if __name__ == "__main__":
    typer.run(main)
