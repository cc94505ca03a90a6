"""A stream as local feeds that change, some faulty: `python -m benchmarks.feeds.following DATA`."""

import gzip
import hashlib
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Annotated, Any
from xml.sax.saxutils import escape

import typer

from benchmarks.parts.subscriber import subscribed
from samestory.collection import Collection, Database, Filter, Paging, Store, WatchFilter
from samestory.files import read_records
from samestory.following.feeds import Feeds
from samestory.following.fetching import Limits
from samestory.following.polling import Follower, Tally
from samestory.progress import track
from samestory.scoring.engine import Engine
from samestory.settings import read_settings
from samestory_training.reporting.summaries import markdown

Item = dict[str, Any]
Reply = tuple[int, dict[str, str], bytes]
_HOUR = 3600
_LISTED_HOURS, _LISTED_ITEMS = 8, 10  # a feed lists whichever is more
_FAULTY_HOURS, _CYCLE_HOURS = 2, 24
_EDITED_ONE_IN = 50
_TIMEOUT_SECONDS = 3
# One of every sixteen feeds has each. The first five come and go.
_QUIRKS = ("error", "busy", "cut", "page", "hangs up", "no validator", "numbered", "no guid")
_ATOM = {"the collection": "/feed.atom", "a watch": "/watches/all/feed.atom"}
_BROKEN: dict[str, Reply] = {
    "/gone": (404, {}, b""),
    "/loop": (302, {"Location": "/loop"}, b""),
    "/bomb": (200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(20_000_000))),
}


@dataclass
class _Feed:
    path: str
    number: int
    items: list[Item]

    def reply(self, now: float, is_spared: bool) -> Reply:
        quirk = dict(enumerate(_QUIRKS)).get(self.number % 16)
        out = [each for each in self.items if each["at"] <= now]
        recent = sum(each["at"] > now - _LISTED_HOURS * _HOUR for each in out)
        listed = list(enumerate(out))[-max(recent, _LISTED_ITEMS) :]
        entries = "".join(_entry(number, item, quirk, now) for number, item in reversed(listed))
        body = f'<rss version="2.0"><channel>{entries}</channel></rss>'.encode()
        faults: dict[str | None, Reply] = {
            "error": (500, {}, b""),
            "busy": (429, {"Retry-After": str(_HOUR)}, b""),
            "cut": (200, {}, body[: len(body) // 2]),
            "page": (200, {}, b"<html><p>Back soon</p></html>"),
            "hangs up": (0, {}, b""),
        }
        if quirk in faults and not is_spared and (now // _HOUR + self.number) % _CYCLE_HOURS < _FAULTY_HOURS:
            return faults[quirk]
        validator = {} if quirk == "no validator" else {"ETag": f'"{hashlib.sha256(body).hexdigest()}"'}
        return 200, {"Content-Encoding": "gzip", **validator}, gzip.compress(body, 1)


def _entry(number: int, item: Item, quirk: str | None, now: float) -> str:
    is_edited = number % _EDITED_ONE_IN == _EDITED_ONE_IN - 1 and now > item["at"] + _HOUR
    tags = {
        "title": item["title"] + " (updated)" * is_edited,
        "link": item["url"],
        "guid": {"numbered": str(number), "no guid": ""}.get(quirk or "", item["id"]),
        "pubDate": item["published"],
        "description": item.get("text", ""),
    }
    return f"<item>{''.join(f'<{tag}>{escape(text)}</{tag}>' for tag, text in tags.items() if text)}</item>"


@dataclass
class _Web:
    now: float
    replies: dict[str, Reply] = field(default_factory=dict)
    statuses: list[int] = field(default_factory=list)


@contextmanager
def _serving(web: _Web) -> Iterator[str]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            status, headers, body = web.replies[self.path]
            if self.headers.get("If-None-Match", "") == headers.get("ETag"):
                status, body = 304, b""
            web.statuses.append(status)
            if status:
                self.send_response_only(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                with suppress(ConnectionError):
                    self.wfile.write(body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket.listen(64)
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@contextmanager
def _collection(web: _Web, database: str) -> Iterator[Collection]:
    """With an engine of its own, whose cache is empty."""
    with closing(Engine.for_stories(read_settings())) as engine, closing(Database(database)) as opened:
        collection = Collection(Store(opened, engine, clock=lambda: web.now), f"following-{time.time_ns()}")
        collection.configure()
        try:
            yield collection
        finally:
            collection.delete()


def main(
    data: Annotated[Path, typer.Argument(exists=True, help="The folder with stream/rss_2026.")],
    items: Annotated[int | None, typer.Option(min=1, help="Only the first so many.")] = None,
    every: Annotated[int, typer.Option(min=1, max=120, help="Replayed minutes between polls.")] = 60,
    peer: Annotated[bool, typer.Option(help="Also add the items with no feeds in between.")] = True,
    reader: Annotated[bool, typer.Option(help="A feed reader polls the collection and a watch.")] = False,
    database: Annotated[str | None, typer.Option(help="Instead of a temporary SQLite file.")] = None,
) -> None:
    records = islice(read_records(data / "stream/rss_2026/articles.jsonl.gz"), items)
    stream = [x.fields | {"at": datetime.fromisoformat(x.fields["published"]).timestamp()} for x in records]
    by_source = defaultdict(list)
    for item in stream:
        by_source[item["source"]].append(item)
    feeds = [_Feed(f"/{number}", number, own) for number, own in enumerate(by_source.values())]
    step, end = every * 60, stream[-1]["at"]
    # It goes on until every feed's back-off is over.
    moments = range(int(stream[0]["at"]) + step, int(end) + 2 * _HOUR + 2 * step, step)
    web, tally, seconds = _Web(moments[0]), Tally(), 0.0
    with ExitStack() as stack:
        url = database or f"{stack.enter_context(TemporaryDirectory())}/collections.sqlite"
        site, collection = stack.enter_context(_serving(web)), stack.enter_context(_collection(web, url))
        named = Feeds([site + path for path in (*(each.path for each in feeds), *_BROKEN)], print)
        follower = Follower(collection, named, step, Limits(_TIMEOUT_SECONDS), lambda _: None)
        paths = {name: f"/collections/{collection.name}{path}" for name, path in _ATOM.items() if reader}
        if reader:
            collection.save_watch("all", WatchFilter())
            subscriber = stack.enter_context(subscribed(url, *paths.values()))
        for web.now in track(moments, "Replaying"):
            web.replies = _BROKEN | {each.path: each.reply(web.now, web.now > end) for each in feeds}
            started = time.perf_counter()
            tally += follower.once()
            seconds += time.perf_counter() - started
            if reader:
                subscriber.poll()
        stored = Counter(each.url for each in collection.articles(Filter(), Paging(2 * len(stream))).items)
    polls = tally.feeds.total() - tally.feeds["waiting"]
    missing, doubled = sum(each["url"] not in stored for each in stream), stored.total() - len(stored)
    figures = {
        "items, feeds, polls": f"{len(stream):,}, {len(feeds) + len(_BROKEN)}, {polls:,}",
        "stored, missing, doubled": f"{stored.total():,}, {missing:,}, {doubled:,}",
        "edits": f"{tally.items['updated']:,}",
        "polls answered 304": f"{web.statuses.count(304) / polls:.1%}",
        "polls that failed": f"{tally.feeds['failed'] / polls:.1%}",
        "items a second": f"{len(stream) / seconds:.0f}",
    }
    for name, path in paths.items():
        figures[f"a reader's entries of {name}, and repeats"] = "{:,}, {:,}".format(*subscriber.counts(path))
    if peer:
        figures["time, against adding them directly"] = (
            f"{seconds / _directly(stream, moments, database):.2f}"
        )
    print(markdown([["figure", "value"], *map(list, figures.items())]))
    if missing or doubled:
        raise SystemExit("not every item was stored once")


def _directly(stream: Sequence[Item], moments: range, database: str | None) -> float:
    """Seconds to add the same items, in the same rounds."""
    web, seconds = _Web(moments[0]), 0.0
    with (
        TemporaryDirectory() as folder,
        _collection(web, database or f"{folder}/collections.sqlite") as collection,
    ):
        collection.add([])  # loads the model, as the follower had
        for web.now in track(moments, "Adding"):
            arrived = [each for each in stream if web.now - moments.step <= each["at"] < web.now]
            started = time.perf_counter()
            collection.add(arrived)
            seconds += time.perf_counter() - started
    return seconds


if __name__ == "__main__":
    typer.run(main)
