import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)


# Not for the whole session: Playwright keeps an event loop running, which other tests' asyncio.run refuses.
@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser, server):
    """Opens the page. Any script error, refused resource or request to another host fails the test."""
    contexts, faults = [], []

    def visit(path="/", url=server.url, **options):
        def note_request(request):
            if not request.url.removeprefix("blob:").startswith(url):
                faults.append(request.url)

        def note_message(message):
            if "Content Security Policy" in message.text:
                faults.append(message.text)

        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("request", note_request)
        page.on("console", note_message)
        page.goto(url + path)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []
