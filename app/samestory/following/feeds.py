"""The feeds that a command line names, kept up with its files."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from yarl import URL

from samestory.errors import InputError
from samestory.following.addresses import shown, web_url
from samestory.following.lists import feeds_in, without_feed_scheme

_NOT_WEB = "not an http or https address"


@dataclass(frozen=True)
class Feed:
    url: URL
    place: str = field(compare=False)  # where the user named it

    def __str__(self) -> str:
        """Without its secrets, one feed may look like another."""
        return f"{shown(self.url)} ({self.place})"


class Feeds:
    def __init__(self, arguments: Sequence[str], tell: Callable[[str], None]) -> None:
        """Each argument is an address or a file. Raises InputError."""
        self._tell = tell
        self._named: dict[str, list[Feed]] = {}
        self._stamps: dict[str, object] = {}
        for number, argument in enumerate(arguments, start=1):
            if url := web_url(without_feed_scheme(argument)):
                self._named[argument] = [Feed(url, f"feed {number}")]
            elif argument == "-" or _stamp_of(argument):
                self._read(argument)
            else:
                name = f"feed {number}" if set(argument) & set(":?@") else argument  # it may hold a password
                raise InputError("invalid_feed", f"{name} is no file, and {_NOT_WEB}")

    def current(self) -> list[Feed]:
        """Each once. A file that can no longer be read counts as it last was."""
        for name, stamp in self._stamps.items():
            if stamp != _stamp_of(name):
                try:
                    self._read(name)
                    self._tell(f"{name} now lists {len(set(self._named[name])):,} feeds")
                except InputError as error:
                    self._tell(f"{error}; its feeds stay as they were")
        return list(dict.fromkeys(feed for feeds in self._named.values() for feed in feeds))

    def _read(self, name: str) -> None:
        if name in self._stamps or Path(name).is_file():  # a pipe can be read only once
            self._stamps[name] = _stamp_of(name)
        feeds = []
        for line, address, _ in feeds_in(Path(name)):
            if url := web_url(address):
                feeds.append(Feed(url, f"{name}, line {line}"))
            else:
                self._tell(f"{name}, line {line}: left out, as it is {_NOT_WEB}")
        if not feeds:
            raise InputError("no_feeds", f"{name} lists no feed; give an OPML file, or one address a line")
        self._named[name] = feeds


def _stamp_of(name: str) -> tuple[int, int] | None:
    with suppress(OSError):
        facts = Path(name).stat()
        return facts.st_mtime_ns, facts.st_size
    return None
