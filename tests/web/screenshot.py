"""Remakes the pictures of docs/guides/page.md from the shipped bundle: python -m tests.web.screenshot"""

import httpx
from playwright.sync_api import sync_playwright

from tests.servers import ROOT, running_server
from tests.web.browsing import dialog, headlines, program, region, unfold
from tests.web.wire import WIRE, rows_of

LATER = """id,title,source,published
f12,Skerrow Point ferry inquiry: investigators seize Maren Isle's radar logs,Coast Wire,2025-05-06T09:10Z
f13,Investigators seize radar logs in inquiry into Maren Isle ferry grounding,Island Post,2025-05-06T09:40Z
f14,Captain of Maren Isle ferry charged with negligence over Skerrow Point,Northern Herald,2025-05-06T16:05Z
f15,Maren Isle ferry captain charged with negligence,Isles Radio,2025-05-06T16:30Z
f16,Skerrow Point ferry captain faces negligence charge,Evening Signal,2025-05-06T17:15Z
"""

if __name__ == "__main__":
    with running_server() as server, sync_playwright() as playwright:
        articles = {"articles": rows_of(WIRE.read_text()) + rows_of(LATER)}
        httpx.post(f"{server.url}/collections/wire/articles", json=articles, timeout=120).raise_for_status()
        browser = playwright.chromium.launch(executable_path=program("chromium", "chromium-headless-shell"))
        viewport = {"width": 1240, "height": 760}
        page = browser.new_page(
            viewport=viewport, device_scale_factor=1.5, timezone_id="UTC", bypass_csp=True
        )
        page.goto(server.url)
        headlines(page).first.wait_for()
        page.screenshot(path=ROOT / "docs" / "page.png", animations="disabled")
        unfold(page)
        headlines(page).filter(has_text="Lifeboats").click()
        region(page, "The details").wait_for()
        plain = "dialog::backdrop { background: white }"
        dialog(page).screenshot(path=ROOT / "docs" / "page-why.png", animations="disabled", style=plain)
