"""Asks each feed when it is due, and hands what has changed to the collection."""

import hashlib
import time
from collections import Counter
from collections.abc import Callable, Generator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field, replace

from samestory.collection import Collection, FeedState, Poll
from samestory.errors import InputError, SamestoryError
from samestory.following.downloads import Download, downloading
from samestory.following.feeds import Feed, Feeds
from samestory.following.fetching import FetchError, Limits, Page
from samestory.following.items import rows_of
from samestory.progress import progress
from samestory.records.dates import DAY

_DIGEST = "digest"  # of the last reply: the validator of a server that has none
_TICK_SECONDS = 1
# Replies are stored together while they keep coming, so that their items go in by date.
_LULL_SECONDS = 2
_LONGEST_GATHERING_SECONDS = 20
_LONGEST_BACK_OFF_SECONDS = 2 * 3600
_LONGEST_RETRY_AFTER_SECONDS = DAY


@dataclass
class Tally:
    feeds: Counter[str] = field(default_factory=Counter)  # changed, unchanged, failed or waiting
    items: Counter[str] = field(default_factory=Counter)  # by their status, or unusable

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.feeds + other.feeds, self.items + other.items)

    def __str__(self) -> str:
        feeds, items = (
            ", ".join(f"{count:,} {name}" for name, count in sorted(counts.items()))
            for counts in (self.feeds, {"created": 0, **self.items})
        )
        return f"feeds: {feeds}; articles: {items}"


class Follower:
    def __init__(
        self, collection: Collection, feeds: Feeds, every: float, limits: Limits, tell: Callable[[str], None]
    ) -> None:
        """`every` is in seconds. Loads the collection's model, and raises if it cannot."""
        self._subscriptions, self._store = collection.subscriptions(), collection.store
        self._subscriptions.check()
        self._feeds, self._every, self._limits, self._tell = feeds, every, limits, tell
        self._asked: dict[Future[Page], tuple[Feed, FeedState]] = {}
        self._next: dict[Feed, float] = {}

    def once(self) -> Tally:
        """Raises SamestoryError if the collection cannot be written to."""
        with downloading(self._limits) as download:
            tally = self._ask(download)
            while self._asked:
                tally += self._take_replies()
        self._subscriptions.tidy()
        return tally

    def forever(self) -> Generator[Tally, None, None]:
        """Yields after each tick or batch of replies. It outlasts the database's failures."""
        with downloading(self._limits) as download:
            while True:
                try:
                    yield self._ask(download) + self._take_replies()
                except SamestoryError as error:
                    self._tell(f"{error}; the next poll tries again")

    def _ask(self, download: Download) -> Tally:
        now, busy, tally = self._store.clock(), {feed for feed, _ in self._asked.values()}, Tally()
        due = [each for each in self._feeds.current() if each not in busy and self._next.get(each, 0) <= now]
        first = {each for each in due if each not in self._next}
        self._next |= dict.fromkeys(due, now + self._every)
        for feed, state in zip(due, self._subscriptions.states([str(x.url) for x in due]), strict=True):
            if state.failures and state.due > now:
                if feed in first:
                    self._tell(f"{feed}: {_left_alone(state.due - now)}, as its last poll failed")
                    tally.feeds["waiting"] += 1
            else:
                validators = {name: value for name, value in state.validators.items() if name != _DIGEST}
                self._asked[download(feed.url, validators)] = feed, state
        return tally

    def _take_replies(self) -> Tally:
        tally = Tally()
        replies = [(reply, *self._asked.pop(reply)) for reply in self._gathered()]
        if polls := [self._poll_of(*each, tally) for each in replies]:
            with progress("Storing") as report:
                for outcome in self._subscriptions.take(polls, report):
                    tally.items["unusable" if isinstance(outcome, InputError) else outcome.status] += 1
        return tally

    def _gathered(self) -> list[Future[Page]]:
        if not self._asked:
            time.sleep(_TICK_SECONDS)
        done, late = wait(self._asked, _TICK_SECONDS, FIRST_COMPLETED)
        deadline = time.monotonic() + _LONGEST_GATHERING_SECONDS
        while done and late and time.monotonic() < deadline:
            done, late = wait(late, _LULL_SECONDS, FIRST_COMPLETED)
        return [reply for reply in self._asked if reply.done()]

    def _poll_of(self, reply: Future[Page], feed: Feed, state: FeedState, tally: Tally) -> Poll:
        answered = replace(state, failures=0, due=self._store.clock())
        try:
            page, rows = reply.result(), None
            if page.body is not None:
                digest = hashlib.sha256(page.body).hexdigest()
                answered = replace(answered, validators={**page.validators, _DIGEST: digest})
                if digest != state.validators.get(_DIGEST):
                    rows = rows_of(page, self._store.max_chars)
        except Exception as error:  # whatever one feed makes a parser do, the others go on
            tally.feeds["failed"] += 1
            unforeseen = FetchError(f"unreadable ({type(error).__name__})")
            return Poll(self._backed_off(feed, state, error if isinstance(error, FetchError) else unforeseen))
        tally.feeds["unchanged" if rows is None else "changed"] += 1
        if state.failures:
            self._tell(f"{feed}: answers again")
        for row in rows or ():
            if row.error:
                self._tell(f"{feed}: the item at its line {row.line}: {row.error}")
                tally.items["unusable"] += 1
        return Poll(answered, [row.article for row in rows or () if row.article])

    def _backed_off(self, feed: Feed, state: FeedState, error: FetchError) -> FeedState:
        """One failure costs no poll. Each further one doubles the time between two."""
        skipped = self._every * (2 ** min(state.failures, 30) - 1)
        pause = max(
            min(skipped * 1.05, _LONGEST_BACK_OFF_SECONDS),  # a poll from cron may come a little late
            min(error.retry_after, _LONGEST_RETRY_AFTER_SECONDS),
        )
        self._tell(f"{feed}: {error}" + f"; {_left_alone(pause)}" * bool(pause))
        return replace(state, failures=state.failures + 1, due=self._store.clock() + pause)


def _left_alone(seconds: float) -> str:
    return f"not asked for {max(1, round(seconds / 60)):,} min"
