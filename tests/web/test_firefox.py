"""A second engine. Playwright drives only its own build of Firefox, so this uses Mozilla's driver."""

import pytest
from marionette_driver import By
from marionette_driver.marionette import Marionette

from tests.servers import free_port, wait_for
from tests.web.browsing import program

OFFLINE = {"network.dns.disabled": True, "network.proxy.type": 0}
SHOWN = """
return [...document.querySelectorAll(arguments[0])]
  .filter(node => node.checkVisibility() && node.textContent.includes(arguments[1]))
"""


@pytest.fixture
def firefox(tmp_path):
    driver = Marionette(
        bin=program("firefox-esr", "firefox"),
        port=free_port(),
        headless=True,
        prefs=OFFLINE,
        gecko_log=str(tmp_path / "firefox.log"),
        workspace=str(tmp_path),
        startup_timeout=300,
    )
    try:
        driver.start_session()
        driver.set_window_rect(width=1280, height=900)
        yield driver
    finally:
        driver.cleanup()


def test_firefox_groups_explains_corrects_and_follows(firefox, server, wire):
    def shown(selector, text=""):
        return wait_for(lambda: firefox.execute_script(SHOWN, [selector, text]))

    firefox.navigate(f"{server.url}/#stories")
    shown("button", "Try a fictional feed")[0].click()
    titles = [each.text for each in shown(".stories .title")]
    assert "Skerrow Point" in "".join(titles)
    firefox.refresh()
    assert [each.text for each in shown(".stories .title")] == titles
    firefox.navigate(server.url + wire.path)
    shown("a.headline", "refloated")[0].click()
    assert "Skerrow Point" in [each.text for each in shown("dialog mark.shared")]
    shown("dialog button", "Split off")[0].click()
    shown("h2", "9 stories")
    assert wire.story_of("f11") != "f"
    wire.add({"id": "f12", "story": "f", "development": "inquiry", "title": "Inquiry opens"})
    shown("a.headline", "Inquiry opens")
    assert firefox.find_element(By.CSS_SELECTOR, "#toast").text.startswith("Split off")
