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

from benchmarks.parts.story_accuracy import COLLECTION
from samestory.collection import Collection, Filter, Listing, Paging, Sort
from samestory.collection.db.database import Database
from samestory.collection.db.lists import in_parts
from samestory.collection.editing.captioning import captioned
from samestory.collection.editing.membership import start_developments, start_story
from samestory.collection.index.postings import IndexTerms
from samestory.collection.ingest.arrivals import Arrival, read_ahead
from samestory.collection.ingest.rows import New, store_all
from samestory.collection.store import Store
from samestory.files import read_records
from samestory.records.article import Article
from samestory.scoring.engine import Engine
from samestory.settings import read_settings
from samestory_training.reporting.summaries import markdown

_REPEATS = 15
_PAGE = 20


def main(
    data: Annotated[Path, typer.Argument(exists=True, help="The folder with stream/uci.")],
    headlines: Annotated[int, typer.Option(min=1000, help="The larger size.")] = 100_000,
    database: Annotated[
        list[str] | None,
        typer.Option(
            help="Give two, the smaller's first, such as PostgreSQL URLs. One that is filled is reused."
        ),
    ] = None,
) -> None:
    stream = [
        record.fields for record in islice(read_records(data / "stream/uci/articles.jsonl.gz"), headlines)
    ]
    # The small collection is the end of the large one, so that their last days are the same.
    records = [each | {"url": f"https://news.example/{each['id']}"} for each in stream]
    if database and len(set(database)) != 2:
        raise typer.BadParameter("give --database twice, with two databases")
    sizes = (headlines // 10, headlines)
    with ExitStack() as stack:
        folder = stack.enter_context(TemporaryDirectory())
        engine = stack.enter_context(closing(Engine.for_stories(read_settings())))
        asked = []
        for size, location in zip(
            sizes, database or [f"{folder}/{size}.sqlite" for size in sizes], strict=True
        ):
            store = Store(stack.enter_context(closing(Database(location))), engine)
            if not store.present_or_default(COLLECTION).articles:
                _fill(store, records[-size:])
            asked.append(_queries(Collection(store, COLLECTION), records[-1]))
        table = [["ms for a page of 20", *(f"{size:,}" for size in sizes), "ratio"]]
        for name in asked[0]:
            small, large = _milliseconds([each[name] for each in asked])
            table.append([name, f"{small:.1f}", f"{large:.1f}", f"{large / small:.2f}"])
    print(markdown(table))


def _fill(store: Store, records: Sequence[dict[str, Any]]) -> None:
    """Stores each record in the story of its `event`, which is quicker than matching."""
    judge, stories = store.configure(COLLECTION, {}).judge(store.engine), dict[str, int]()
    developments = dict[str, int]()
    for part in in_parts(records):
        arrivals = [Arrival.of(judge.scorer, Article.from_record(record)) for record in part]
        read_ahead(arrivals)
        with captioned(store, COLLECTION) as ledger:
            rows = []
            for record, arrival in zip(part, arrivals, strict=True):
                relation = "same_event" if record["event"] in stories else "new"
                if relation == "new":
                    stories[record["event"]] = start_story(ledger)[0]
                    developments[record["event"]] = start_developments(ledger, [""])[0]
                columns = {"id": record["id"], "story": stories[record["event"]], "relation": relation}
                columns["development"] = developments[record["event"]]
                rows.append(New(arrival, IndexTerms.of(arrival.reading), columns))
            store_all(ledger, rows)
    if store.database.kind == "postgresql":  # as autovacuum would within a minute or so
        with store.database.engine.connect() as connection:
            connection.execution_options(isolation_level="AUTOCOMMIT").exec_driver_sql("VACUUM ANALYZE")


def _queries(queries: Collection, last: dict[str, Any]) -> dict[str, Callable[[], object]]:
    published = Article.from_record(last).published
    assert published
    recent = Filter(since=published.start, until=published.end)  # the headlines have days, not times

    def stories(wanted: Filter, sort: Sort | None = None, min_size: int = 1) -> Callable[[], object]:
        return lambda: queries.stories(Listing(wanted, sort, min_size, _PAGE))

    def articles(wanted: Filter) -> Callable[[], object]:
        return lambda: queries.articles(wanted, Paging(_PAGE))

    collection, number = queries.last_change()
    cursor = f"{collection}-{number - 500}-{int(time.time())}"
    return {
        "the collection": lambda: queries.info(),
        "stories by `size`": stories(Filter(), "size"),
        "stories by `latest`, `min_size` 5": stories(Filter(), "latest", 5),
        "stories of the last day by `sources`": stories(recent, "sources"),
        "stories of the last day by `rising`": stories(recent, "rising"),
        "stories of a `source` by `latest`": stories(Filter(source="Reuters"), "latest"),
        "stories of a `language` by `latest`": stories(Filter(language="en"), "latest"),
        "stories with a common `q` by `latest`": stories(Filter(q="new"), "latest"),
        "stories of the last day with `q`": stories(replace(recent, q="apple OR google"), "size"),
        "developments of the last day by `sources`": lambda: queries.developments(
            Listing(recent, "sources", limit=_PAGE)
        ),
        "articles of the last day": articles(recent),
        "articles of a `source`": articles(Filter(source="Reuters")),
        "articles with a `url`": articles(Filter(url=last["url"])),
        "articles with `relation` `new`": articles(Filter(relation="new")),
        "articles with a common `q`": articles(Filter(q="new")),
        "articles with `q=new -to`": articles(Filter(q="new -to")),
        "articles with `q=-to`": articles(Filter(q="-to")),
        "stories with `q=new -to`": stories(Filter(q="new -to"), "latest"),
        "articles with a rare `q`": articles(Filter(q=f'"{last["title"]}"')),
        "changes from the start, `full`": lambda: queries.changes("", _PAGE, full=True),
        "changes near the end": lambda: queries.changes(cursor, _PAGE),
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
