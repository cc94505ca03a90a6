"""A feed reader that is not ours, the `reader` package, subscribed with the read key."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager

from reader import Reader, make_reader

from benchmarks.parts import processes

_READ_KEY = "only-reading"


class Subscriber:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self.shown: dict[str, list[str | None]] = defaultdict(list)  # by feed, each new entry's link

    def poll(self) -> None:
        """Reads whatever is unread."""
        for feed in list(self._reader.get_feeds()):
            self._reader.update_feed(feed)
            for entry in list(self._reader.get_entries(feed=feed, read=False)):
                self.shown[feed.url].append(entry.link)
                self._reader.mark_entry_as_read(entry)

    def counts(self, path: str) -> tuple[int, int]:
        """Of the entries that it showed, and of those whose link it had shown before."""
        [links] = (Counter(each) for url, each in self.shown.items() if url.endswith(path))
        return links.total(), links.total() - len(links)


@contextmanager
def subscribed(database: str, *paths: str) -> Iterator[Subscriber]:
    """To a server of its own on that database."""
    os.environ["READER_NO_VENDORED_FEEDPARSER"] = "1"  # its own copy needs a module that it does not install
    with (
        processes.samestory(database=database, api_key="writing-too", read_key=_READ_KEY) as server,
        closing(make_reader(":memory:", plugins=[])) as reader,  # one plugin would hide repeats
    ):
        for path in paths:
            reader.add_feed(f"http://reader:{_READ_KEY}@{processes.HOST}:{server.port}{path}")
        yield Subscriber(reader)
