"""The folder that `collect` fills: the articles, and what it remembers between polls."""

import hashlib
import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import orjson
from filelock import FileLock, Timeout

from samestory.errors import InputError

ARTICLES_FILE = "articles.jsonl"
_LOG_FILE = "log.jsonl"


class Archive:
    """Two files that are only appended to, so that a crash loses at most the line being written."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._known: set[str] = set()
        self._validators: dict[str, dict[str, str]] = {}
        for article in _read_lines(folder / ARTICLES_FILE):
            self._known.update(_identities(article))
        for event in _read_lines(folder / _LOG_FILE):
            self._remember(event)

    @classmethod
    @contextmanager
    def open(cls, folder: Path) -> Iterator["Archive"]:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            held = FileLock(folder / ".lock", timeout=0).acquire()
        except Timeout as error:
            raise InputError("corpus_in_use", f"another `collect` is writing to {folder}") from error
        except OSError as error:
            raise InputError("unwritable_file", f"cannot write to {folder}: {error.strerror}") from error
        with held:
            yield cls(folder)

    def has_seen(self, keys: Iterable[str]) -> bool:
        return not self._known.isdisjoint(keys)

    def add(self, article: dict[str, Any]) -> bool:
        """False when its address, or the same text from the same site, is there already."""
        with self._lock:
            if self.has_seen(_identities(article)):
                return False
            _append(self._folder / ARTICLES_FILE, article)
            self._known.update(_identities(article))
            return True

    def settle(self, keys: list[str], outcome: str) -> None:
        """A feed entry known by any of `keys` is not fetched again."""
        self._log({"entry": keys, "outcome": outcome})

    def validators(self, feed: str) -> dict[str, str]:
        """The headers that make the next request for the feed conditional."""
        return self._validators.get(feed, {})

    def keep_validators(self, feed: str, validators: dict[str, str]) -> None:
        if validators != self.validators(feed):
            self._log({"feed": feed, "validators": validators})

    def _log(self, event: dict[str, Any]) -> None:
        with self._lock:
            _append(self._folder / _LOG_FILE, event)
            self._remember(event)

    def _remember(self, event: dict[str, Any]) -> None:
        self._known.update(event.get("entry", ()))
        if "feed" in event:
            self._validators[event["feed"]] = event["validators"]


def _identities(article: dict[str, Any]) -> tuple[str, str]:
    content = orjson.dumps([article.get(name) for name in ("source", "title", "text")])
    return str(article.get("id")), hashlib.sha256(content).hexdigest()


def _append(path: Path, record: dict[str, Any]) -> None:
    with path.open("ab") as file:
        file.write(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE))
        file.flush()
        os.fsync(file.fileno())


def _read_lines(path: Path) -> Iterator[dict[str, Any]]:
    """Also mends the end of the file, so that the next record starts on a line of its own."""
    if not path.exists():
        return
    with path.open("r+b") as file:
        for number, line in enumerate(file, start=1):
            if not line.strip():
                continue
            try:
                record = orjson.loads(line)
            except orjson.JSONDecodeError:
                record = None
            if isinstance(record, dict):
                if not line.endswith(b"\n"):
                    file.write(b"\n")
                yield record
            elif line.startswith(b"{") and not line.endswith(b"\n"):
                # A write that was cut short. Its entry was not settled, so it is fetched again.
                file.truncate(file.tell() - len(line))
            else:
                raise InputError(
                    "damaged_corpus", f"{path}, line {number}: not a JSON object; mend or delete it"
                )
