"""One poll of a list of feeds."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from yarl import URL

from samestory.following.addresses import shown
from samestory.following.fetching import FetchError, Page
from samestory.progress import say
from samestory_training.corpus.gathering.archive import Archive
from samestory_training.corpus.gathering.crawling import Crawler
from samestory_training.corpus.gathering.extraction import Entry, article_of, entries_of, without_tracking
from samestory_training.corpus.gathering.feeds import Feed

_FEEDS_AT_ONCE = 8


@dataclass
class FeedReport:
    name: str
    added: int = 0
    known: int = 0
    skipped: int = 0  # for good
    postponed: int = 0  # until the next poll
    unchanged: bool = False
    failure: str | None = None

    def __str__(self) -> str:
        if self.failure:
            return f"{self.name}: failed: {self.failure}"
        if self.unchanged:
            return f"{self.name}: unchanged"
        counts = f"{self.added} new, {self.known} known, {self.skipped} skipped, {self.postponed} to retry"
        return f"{self.name}: {counts}"


def poll(feeds: Sequence[Feed], archive: Archive, crawler: Crawler) -> list[FeedReport]:
    stopping = threading.Event()
    with ThreadPoolExecutor(_FEEDS_AT_ONCE) as pool:
        collector = _Collector(crawler, archive, stopping)
        try:
            return list(pool.map(collector.read_feed, feeds))
        finally:
            stopping.set()  # Ctrl-C then waits only for the requests under way


@dataclass(frozen=True)
class _Collector:
    crawler: Crawler
    archive: Archive
    stopping: threading.Event

    def read_feed(self, feed: Feed) -> FeedReport:
        report = FeedReport(shown(URL(feed.url)))
        try:
            page = self.crawler.feed(feed.url, self.archive.validators(feed.url))
            report.unchanged = page.body is None
            entries = [] if report.unchanged else entries_of(page)
        except Exception as error:  # parsers fail in many ways on what the web sends
            report.failure = _reason(error)
            return report
        for entry in entries:
            if self.stopping.is_set():
                return report
            self._read_entry(feed, page, entry, report)
        # A 304 at the next poll would hide the entries that are still to be fetched.
        if not report.unchanged and not report.postponed:
            self.archive.keep_validators(feed.url, page.validators)
        return report

    def _read_entry(self, feed: Feed, page: Page, entry: Entry, report: FeedReport) -> None:
        link = without_tracking(entry.link)
        keys = [key for key in (link, entry.guid and f"{feed.url} {entry.guid}") if key]
        if self.archive.has_seen(keys):
            report.known += 1
            return
        try:
            article = article_of(entry, self.crawler.link(link, page))
        except Exception as error:
            say(f"{link!r} from {report.name}: {_reason(error)}")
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


def _reason(error: Exception) -> str:
    return str(error) if isinstance(error, FetchError) else f"unreadable ({type(error).__name__})"
