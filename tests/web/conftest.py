import os
from pathlib import Path
from uuid import uuid4
from zlib import crc32

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.browsing import program
from tests.web.wire import wire_articles

PATIENCE = 60_000  # for a loaded machine; only a failure waits this long
expect.set_options(timeout=PATIENCE)
JITTER = Path(__file__).with_name("jitter.js").read_text()


# Not for the whole session: Playwright keeps an event loop running, which other tests' asyncio.run refuses.
@pytest.fixture(scope="package")
def browser():
    # The shell is the same engine without the browser's own windows, at a third of the cost.
    path = program("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(request, browser, server):
    """Opens the page. Any script error, refused resource or request to another host fails the test."""
    contexts, faults = [], []

    def visit(path="/#stories", url=server.url, **options):
        def note_request(request):
            if not request.url.removeprefix("blob:").startswith((url, "data:")):
                faults.append(request.url)

        def note_message(message):
            if "Content Security Policy" in message.text:
                faults.append(message.text)

        contexts.append(browser.new_context(**options))
        if seed := os.environ.get("SAMESTORY_TEST_JITTER"):
            own_seed = crc32(f"{seed} {request.node.name} {len(contexts)}".encode())
            contexts[-1].add_init_script(f"({JITTER})({own_seed})")
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", faults.append)
        page.on("request", note_request)
        page.on("console", note_message)
        page.goto(url + path)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []


class Wire:
    """A collection of the test's own, seen through the API."""

    def __init__(self, client):
        self.client, self.name = client, f"wire-{uuid4().hex[:8]}"
        self.path = f"/#collections/{self.name}"

    def call(self, method, route="", **options):
        reply = self.client.request(method, f"/collections/{self.name}{route}", **options).raise_for_status()
        return reply.content and reply.json()

    def add(self, *articles):
        self.call("POST", "/articles", json={"articles": articles, "keep_stories": True})

    def story_of(self, article):
        return self.call("GET", f"/articles/{article}")["story"]

    def development_of(self, article):
        return self.call("GET", f"/articles/{article}")["development"]

    def stored(self):
        return self.call("GET", "/articles", params={"limit": 1000})["items"]


@pytest.fixture
def empty(server):
    """Not yet made."""
    with httpx.Client(base_url=server.url, timeout=120) as client:
        wire = Wire(client)
        yield wire
        client.delete(f"/collections/{wire.name}")


@pytest.fixture
def wire(empty):
    empty.add(*wire_articles())
    return empty
