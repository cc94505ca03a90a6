"""`samestory follow` as a process."""

import signal
import subprocess
from contextlib import contextmanager, suppress

import httpx
import pytest

from samestory.errors import NotFoundError
from tests.news import FERRY, unrelated
from tests.servers import SAMESTORY, run_cli, running_server, wait_for
from tests.sites import drip

pytestmark = pytest.mark.slow


def items(articles):
    return [{"guid": each["id"], "description": each["text"]} for each in articles]


@contextmanager
def following(*arguments):
    command = [SAMESTORY, "follow", "news", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def test_a_kill_in_the_middle_of_a_backlog_loses_and_doubles_nothing(desk, site, database_url):
    articles = unrelated(450, words=150)  # so much text that it is committed in several parts
    feeds = [site.feed(f"/{first}", items(articles[first::3]), ETag='"1"') for first in range(3)]

    def count():
        with suppress(NotFoundError):
            return desk.collection.info().articles

    with following(*feeds, "--database", database_url):
        wait_for(count)
    assert count() < len(articles)
    assert run_cli("follow", "news", *feeds, "--once", "--database", database_url).returncode == 0
    assert sorted(desk.stored("id")) == sorted(each["id"] for each in articles)


def test_it_feeds_a_running_server_and_stops_quietly(site, sqlite_url):
    feeds = site.feed("/rss", [], ETag='"1"'), site.put("/slow?key=hunter2", drip)
    with (
        running_server("--database", sqlite_url) as server,
        following(*feeds, "--every", "0.01", "--database", sqlite_url) as process,
    ):
        wait_for(lambda: 304 in site.statuses)
        site.feed("/rss", items([FERRY]), ETag='"2"')
        wait_for(lambda: httpx.get(f"{server.url}/collections/news/articles/ferry").is_success)
        process.send_signal(signal.SIGTERM)
        _, said = process.communicate(timeout=25)
    assert process.returncode == 128 + signal.SIGTERM
    assert [line for line in said.splitlines() if "no answer" not in line] == [
        "following 2 feeds every 0.01 min; Ctrl-C stops"
    ]
    assert "hunter2" not in said


def test_once_fails_if_no_feed_could_be_read(site, sqlite_url):
    done = run_cli("follow", "news", site.url("/gone"), "--once", "--database", sqlite_url)
    assert (done.returncode, done.stdout) == (1, "feeds: 1 failed; articles: 0 created\n")
    assert done.stderr == f"{site.url('/gone')} (feed 1): HTTP 404\nsamestory: no feed could be read\n"
