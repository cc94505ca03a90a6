import os
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from tests.news import FERRY, FERRY_RETOLD, FOSSIL, STRIKE
from tests.servers import ROOT


def rss(outlet, *entries):
    items = "".join(
        f"<item><title>{article['title']}</title><link>https://{outlet}.example/{article['id']}</link>"
        f"<description>{article['text']}</description><pubDate>05 May 2025 {time}</pubDate></item>"
        for time, article in entries
    )
    return f'<rss version="2.0"><channel><title>{outlet}</title>{items}</channel></rss>'


@pytest.fixture
def site(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as site:
        Thread(target=site.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{site.server_port}"
        site.shutdown()


def test_each_hours_top_stories_come_without_copies(server, site, tmp_path):
    feeds = {
        "wire": rss("wire", ("08:05 GMT", STRIKE), ("08:10 GMT", FERRY), ("09:00 GMT", FOSSIL)),
        "courier": rss("courier", ("08:30 GMT", FERRY)),
        "post": rss("post", ("10:45 +0200", FERRY_RETOLD)),
        "broken": "<html><body>Moved</body></html>",
    }
    for name, feed in feeds.items():
        (tmp_path / name).write_text(feed)

    def run():
        urls = [f"{site}/{name}" for name in ("missing", *feeds)]
        command = [sys.executable, ROOT / "examples/top_stories.py", *urls, "--url", server.url, "--once"]
        environment = os.environ | {"PYTHONPATH": str(ROOT / "client"), "no_proxy": "127.0.0.1"}
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=True)

    first = run()
    lines = first.stdout.splitlines()
    assert lines.pop(1) in [f"1. {each['title']} (sources: 3)" for each in (FERRY, FERRY_RETOLD)]
    assert lines == [
        "== 2025-05-05 08:00 UTC",
        f"   wire: {FERRY['title']} <https://wire.example/ferry>",
        f"   post: {FERRY_RETOLD['title']} <https://post.example/ferry-retold>",
        f"2. {STRIKE['title']} (sources: 1)",
        f"   wire: {STRIKE['title']} <https://wire.example/strike>",
        "",
        "== 2025-05-05 09:00 UTC",
        f"1. {FOSSIL['title']} (sources: 1)",
        f"   wire: {FOSSIL['title']} <https://wire.example/fossil>",
        "",
    ]
    assert f"{site}/missing: " in first.stderr and f"{site}/broken: " in first.stderr
    assert run().stdout == ""
