"""Remakes docs/page.png from the shipped bundle: python -m tests.web.screenshot"""

import shutil

from playwright.sync_api import sync_playwright

from tests.servers import ROOT, running_server

if __name__ == "__main__":
    with running_server() as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1160, "height": 1092}, device_scale_factor=1.5)
        page.goto(server.url)
        page.get_by_role("button", name="Look-alike events").click()
        page.get_by_role("region", name="Why").wait_for()
        page.screenshot(path=ROOT / "docs" / "page.png", animations="disabled")
