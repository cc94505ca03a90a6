"""One poll of a list of feeds."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import httpx

from app.progress import say
from training.corpus.archive import Archive
from training.corpus.extraction import Entry, article_of, entries_of, without_tracking
from training.corpus.feeds import Feed
from training.corpus.fetching import Fetcher, FetchError, Limits, Page

_FEEDS_AT_ONCE = 8
_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


@dataclass
class FeedReport:
    url: str
    added: int = 0
    known: int = 0
    skipped: int = 0  # for good
    postponed: int = 0  # until the next poll
    unchanged: bool = False
    failure: str | None = None

    def __str__(self) -> str:
        if self.failure:
            return f"{self.url}: failed: {self.failure}"
        if self.unchanged:
            return f"{self.url}: unchanged"
        counts = f"{self.added} new, {self.known} known, {self.skipped} skipped, {self.postponed} to retry"
        return f"{self.url}: {counts}"


def poll(feeds: Sequence[Feed], archive: Archive, limits: Limits) -> list[FeedReport]:
    stopping = threading.Event()
    with httpx.Client() as client, ThreadPoolExecutor(_FEEDS_AT_ONCE) as pool:
        collector = _Collector(Fetcher(client, limits, [feed.url for feed in feeds]), archive, stopping)
        try:
            return list(pool.map(collector.read_feed, feeds))
        finally:
            stopping.set()  # Ctrl-C then waits only for the requests under way


@dataclass(frozen=True)
class _Collector:
    fetcher: Fetcher
    archive: Archive
    stopping: threading.Event

    def read_feed(self, feed: Feed) -> FeedReport:
        report = FeedReport(feed.url)
        try:
            page = self.fetcher.get(feed.url, self.archive.validators(feed.url))
            report.unchanged = page.status == httpx.codes.NOT_MODIFIED
            entries = [] if report.unchanged else entries_of(page)
        except Exception as error:  # parsers fail in many ways on what the web sends
            report.failure = _reason(error)
            return report
        for entry in entries:
            if self.stopping.is_set():
                return report
            self._read_entry(feed, entry, report)
        # A 304 at the next poll would hide the entries that are still to be fetched.
        if not report.unchanged and not report.postponed:
            self.archive.keep_validators(feed.url, _validators(page))
        return report

    def _read_entry(self, feed: Feed, entry: Entry, report: FeedReport) -> None:
        link = without_tracking(entry.link)
        keys = [key for key in (link, entry.guid and f"{feed.url} {entry.guid}") if key]
        if self.archive.has_seen(keys):
            report.known += 1
            return
        try:
            article = article_of(entry, self.fetcher.get(link))
        except Exception as error:
            say(f"{link!r} from {feed.url}: {_reason(error)}")
            if isinstance(error, FetchError) and not error.lasting:
                report.postponed += 1
            else:
                report.skipped += 1
                self.archive.settle(keys, _reason(error))
            return
        if feed.topic:
            article["topic"] = feed.topic
        is_new = self.archive.add(article)
        report.added += is_new
        report.known += not is_new
        self.archive.settle(keys, "added" if is_new else "already there")


def _validators(page: Page) -> dict[str, str]:
    values = {request: page.headers.get(reply, "") for reply, request in _VALIDATORS.items()}
    return {name: value for name, value in values.items() if value and value.isascii()}


def _reason(error: Exception) -> str:
    return str(error) if isinstance(error, FetchError) else f"unreadable ({type(error).__name__})"
