"""What the tests of the page share."""

import os
import re
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.servers import wait_for

PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True}
FERRY = "Ferry runs aground off Skerrow Point with 214 aboard"
FOREIGN = """text
Die Fähre Maren Isle ist am Montag im Nebel auf Grund gelaufen. Alle 214 Menschen sind gerettet.
Le ferry Maren Isle s'est échoué lundi dans le brouillard. Les 214 personnes sont sauves.
"""
_AUDIT = Path(__file__).with_name("auditing.js").read_text()
_LONG_POLL = re.compile(r"/changes\?.*wait=")


def program(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not on PATH")
    return path


def button(page, name, **options):
    return page.get_by_role("button", name=name, **options)


def link(page, name):
    return page.get_by_role("link", name=name)


def open_tab(page, name):
    """A click returns before the view has changed, and the old view may have controls of the same names."""
    link(page, name).click()
    expect(link(page, name)).to_have_attribute("aria-current", "page")


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def items(page, name):
    return page.get_by_role("list", name=name, exact=True).locator("> li")


def stories(page):
    return items(page, "Stories").get_by_role("link")


def news(page):
    return page.locator(".list").get_by_role("list", name="Developments").get_by_role("link")


def developments(page):
    return items(region(page, "Story"), "Developments")


def dialog(page):
    return page.get_by_role("dialog")


def toast(page):
    return page.locator("#toast")


def tick(page, words):
    page.get_by_role("checkbox", name=words).first.check()


def unfold(page):
    """Shows all the repeats of the open story."""
    folds = button(region(page, "Story"), "repeat", expanded=False)
    folds.first.wait_for()
    while folds.count():
        folds.first.click()


def deafen(page):
    """Reloads the page. It then hears of no change by itself, as in a tab that has slept."""
    with page.expect_request(_LONG_POLL):
        page.route(_LONG_POLL, lambda route: None)
        page.reload()


@contextmanager
def hold(page, pattern):
    """Requests to those addresses wait until the block ends."""
    held = []
    page.route(re.compile(pattern), lambda route: route.continue_() if held is None else held.append(route))
    yield
    waiting, held = held, None
    for route in waiting:
        route.continue_()


def sizes(page):
    return stories(page).locator(".size")


def headlines(page):
    return region(page, "Story").locator("a.headline:visible")


def upload(page, name, content):
    buffer = content if isinstance(content, bytes) else content.encode()
    with page.expect_file_chooser() as chooser:
        button(page, "Choose a file").click()
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": buffer})


def download(page, name, within=None):
    with page.expect_download() as saved:
        button(within or page, name).click()
    return Path(saved.value.path()).read_bytes().decode()


def top_of(locator):
    return round(locator.bounding_box()["y"])


def assert_accessible(page):
    """Axe finds nothing, and nothing is wider than the window."""
    if page.evaluate("!window.axe"):
        page.evaluate(Axe().axe_script)

    def audit():
        expect(page.locator("[aria-busy=true]")).to_have_count(0)
        return page.evaluate(_AUDIT)

    violations = wait_for(audit)["violations"]
    assert not violations, violations
    frames = "[document.documentElement, ...document.querySelectorAll('dialog, .pane')]"
    assert page.evaluate(f"{frames}.every(node => node.scrollWidth <= node.clientWidth)")
