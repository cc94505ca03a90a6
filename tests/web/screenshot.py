"""Remakes the pictures of docs/page.md from the shipped bundle: python -m tests.web.screenshot"""

import httpx
from playwright.sync_api import sync_playwright

from tests.servers import ROOT, running_server
from tests.web.browsing import WIRE, button, headlines, program, region, rows_of

if __name__ == "__main__":
    with running_server() as server, sync_playwright() as playwright:
        articles = {"articles": rows_of(WIRE.read_text())}
        httpx.post(f"{server.url}/collections/wire/articles", json=articles, timeout=120).raise_for_status()
        browser = playwright.chromium.launch(executable_path=program("chromium", "chromium-headless-shell"))
        viewport = {"width": 1200, "height": 820}
        page = browser.new_page(viewport=viewport, device_scale_factor=1.5, timezone_id="UTC")
        page.goto(f"{server.url}/#collections/wire")
        button(page, "2 copies").click()
        page.screenshot(path=ROOT / "docs" / "page.png", animations="disabled")
        headlines(page).filter(has_text="Lifeboats").click()
        region(page, "The details").wait_for()
        page.get_by_role("dialog").screenshot(path=ROOT / "docs" / "page-why.png", animations="disabled")
