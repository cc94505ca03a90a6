"""What watches cost a write, and how soon an alert comes: `python -m benchmarks.feeds.watches DATA`."""

import gzip
import json
import random
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Annotated, Any

import typer
from samestory_client import Client, Collection, NotFoundError

from benchmarks.parts import processes
from samestory.collection.db.words import words_in
from samestory_training.reporting.summaries import markdown

Records = Sequence[dict[str, Any]]
_STOP_WORDS, _QUERY_WORDS = 50, 1000


def main(
    data: Annotated[Path, typer.Argument(exists=True, help="The folder with stream/.")],
    watches: int = 200,
    calls: Annotated[int, typer.Option(help="Of 20 articles. Five times as many have one.")] = 30,
    database: Annotated[str | None, typer.Option(help="Instead of a temporary SQLite file.")] = None,
) -> None:
    with gzip.open(data / "stream/rss_2026/articles.jsonl.gz") as lines:
        english = (each for each in map(json.loads, lines) if each.get("language") == "en")
        records = list(islice(english, 26 * calls))
    # Without a cache, or the second collection to get an article would find it analysed.
    with (
        processes.samestory(cache_bytes=0, **({"database": database} if database else {})) as server,
        Client(f"http://{processes.HOST}:{server.port}") as client,
    ):
        plain, watched = client.collection("benchmark-plain"), client.collection("benchmark-watched")
        for number, wanted in enumerate(_filters(records, watches)):
            watched.watch(str(number), **wanted)
        rows = [["articles a call", "ms without watches", f"ms with {watches}", "ratio"]]
        for size, some in ((20, records[: 20 * calls]), (1, records[20 * calls : 25 * calls])):
            without, with_them = _milliseconds([plain, watched], some, size)
            rows.append([str(size), f"{without:.1f}", f"{with_them:.1f}", f"{with_them / without:.2f}"])
        print(markdown(rows))
        alerts = sum(1 for each in watched.watches() for _ in watched.alerts(each.name))
        print(f"\n{alerts / (25 * calls):.1f} alerts an article.")
        delays = _delays(watched, records[25 * calls :])
        print(
            f"{len(delays)} alerts reached a waiting client {median(delays):.2f} s after their writes were "
            f"answered, and {max(delays):.2f} s at most."
        )
        for each in (plain, watched):
            each.drop()


def _filters(records: Records, count: int) -> list[dict[str, Any]]:
    """The first finds everything. The others have words that are common in these very titles."""
    counts = Counter(word for each in records for word in set(words_in(each.get("title", ""))))
    words, chance = [word for word, _ in counts.most_common(_QUERY_WORDS)[_STOP_WORDS:]], random.Random(0)
    shapes = ("{}", "{} OR {} OR {}", "{} -{}", '"{} {}" OR {}*')
    return [{}] + [
        {"q": chance.choice(shapes).format(*chance.sample(words, 3)), "min_sources": chance.choice((1, 1, 2))}
        for _ in range(count - 1)
    ]


def _milliseconds(collections: Sequence[Collection], records: Records, size: int) -> list[float]:
    """The mean for a call. Each collection gets every call, and they take turns to be first."""
    starts, seconds = range(0, len(records), size), dict.fromkeys(collections, 0.0)
    for turn, start in enumerate(starts):
        for collection in collections[:: (-1) ** turn]:
            started = time.perf_counter()
            list(collection.add(records[start : start + size]))
            seconds[collection] += time.perf_counter() - started
    return [1000 * each / len(starts) for each in seconds.values()]


def _delays(collection: Collection, records: Records) -> list[float]:
    """For the articles that are news."""
    collection.watch("delay")
    written, received, chance = dict[str | None, float](), dict[str | None, float](), random.Random(0)

    def follow() -> None:
        with suppress(NotFoundError):
            for alert in collection.alerts("delay", follow=True):
                received[alert.article.id] = time.perf_counter()

    with ThreadPoolExecutor(1) as beside:
        beside.submit(follow)
        for record in records:
            time.sleep(chance.uniform(0.2, 0.6))
            if (answer := next(collection.add([record]))).repeats is None:
                written[answer.id] = time.perf_counter()
        time.sleep(2)
        collection.unwatch("delay")
    return [received[each] - at for each, at in written.items()]


if __name__ == "__main__":
    typer.run(main)
