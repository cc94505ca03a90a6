"""The commands of "From subscriptions to alerts", on the shipped examples as feeds."""

import json
import os
import subprocess
from contextlib import ExitStack
from itertools import groupby

import feedparser
import httpx
import pytest

from tests.manual import examples_in, text_of, words_of
from tests.servers import ROOT, SAMESTORY, running_server, wait_for

ARTICLES = list(map(json.loads, text_of(ROOT / "examples/feed.jsonl").splitlines()))
BEFORE_THE_STRIKE = 23


def publish(site, articles):
    """Returns the feeds' addresses."""

    def host_of(article):
        return article["source"].lower().replace(" ", "-") + ".example"

    def item(article):
        link = f"https://{host_of(article)}/news/{article['id']}"
        return {
            "link": link,
            "title": article["title"],
            "description": article["text"],
            "pubDate": article["published"],
        }

    return [
        site.feed(f"/{host}", map(item, own)) for host, own in groupby(sorted(articles, key=host_of), host_of)
    ]


@pytest.mark.slow
def test_two_commands_give_each_piece_of_news_once(site, tmp_path, sqlite_url):
    serve, follow, everything, watch, watch_feed, alerts, cron, retention = examples_in(
        ROOT / "docs/guides/alerts.md"
    )
    outlines = "".join(f'<outline xmlUrl="{url}"/>' for url in publish(site, ARTICLES[:BEFORE_THE_STRIKE]))
    (tmp_path / "subscriptions.opml").write_text(f"<opml><body>{outlines}</body></opml>")
    settings = {"SAMESTORY_DATABASE": sqlite_url}
    here = {"cwd": tmp_path, "env": os.environ | settings, "stdout": subprocess.PIPE, "text": True}

    def run(example):
        command = example.code.replace("localhost:8000", server.url).replace("curl", "curl --fail-with-body")
        program, *words = words_of(command)
        return subprocess.run(
            [SAMESTORY if program == "samestory" else program, *words], check=True, **here
        ).stdout

    def wait_until_stored(count):
        wait_for(lambda: httpx.get(f"{server.url}/collections/news").json().get("articles") == count)

    assert serve.code == "samestory serve"
    with running_server(env=settings) as server, ExitStack() as stack:
        hurried = [SAMESTORY, *words_of(follow.code)[1:], "--every", "0.02"]
        stack.callback(stack.enter_context(subprocess.Popen(hurried, **here)).terminate)
        wait_until_stored(BEFORE_THE_STRIKE)
        titles = [entry.title for entry in feedparser.parse(run(everything)).entries]
        assert [sum(word in each for each in titles) for word in ("runs aground", "Navarro", "kettles")] == [
            1,
            1,
            1,
        ]

        run(watch)
        publish(site, ARTICLES[: BEFORE_THE_STRIKE + 2])
        [alert], [shown] = (json.loads(each)["items"] for each in (run(alerts), alerts.answer))
        assert shown["development"].items() <= alert["development"].items()
        assert alert["follows"] == shown["follows"]
        stack.close()

        publish(site, ARTICLES)
        assert "5 created" in run(cron)
        assert len(feedparser.parse(run(watch_feed)).entries) == 1
        assert json.loads(run(retention))["retention_days"] == 30
