"""A server that wants a key, stops and comes back, and has yet to load `world`."""

from contextlib import ExitStack

import httpx
import pytest
from playwright.sync_api import expect

from tests import servers
from tests.web.browsing import WIRE, button, headlines, link, region, stories, upload

KEY = "open-sesame"


class Restartable(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.port = servers.free_port()
        self.settings = {
            "SAMESTORY_API_KEY": KEY,
            "SAMESTORY_DATABASE": f"sqlite:///{folder}/stories.db",
            "SAMESTORY_MAX_ARTICLES": "20",  # so that wire.csv is read and added in parts
        }

    def start(self):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(servers, "free_port", lambda: self.port)
            self.running = self.enter_context(servers.running_server(env=self.settings))


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    with Restartable(tmp_path_factory.mktemp("own")) as server:
        server.start()
        yield server


def give_key(page, key=KEY):
    page.get_by_label("API key", exact=True).fill(key)
    page.keyboard.press("Enter")


def test_the_key_is_asked_for_once_and_never_shown(visit, own):
    page = visit("/#collections", url=own.running.url)
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_role("alert")).to_contain_text("This server needs an API key.")
    button(page, "Try again").click()
    give_key(page, "wrong")
    expect(page.get_by_text("refused that key")).to_be_visible()
    give_key(page)
    expect(page.get_by_role("combobox", name="Model")).to_contain_text("world")
    page.reload()
    link(page, "Compare two").click()
    button(page, "Unrelated").click()
    expect(page.locator("pre").first).to_contain_text("Bearer $SAMESTORY_API_KEY")
    assert KEY not in page.content() + page.url


def test_the_page_carries_on_when_the_server_comes_back(visit, own):
    page = visit("/#collections", url=own.running.url)
    give_key(page)
    page.get_by_role("textbox", name="Name").fill("wire")
    page.keyboard.press("Enter")
    upload(page, "wire.csv", WIRE.read_bytes())
    expect(button(page, "Add 28 articles")).to_be_visible()
    own.running.process.kill()
    own.close()
    button(page, "Add 28 articles").click()
    waiting = page.get_by_text("the server cannot be reached")
    expect(waiting).to_be_visible()
    own.start()
    expect(region(page, "Adding a file")).to_contain_text("28 new")
    expect(stories(page).first).to_contain_text("Skerrow Point")
    expect(waiting).to_be_hidden()
    late = {"articles": [{"id": "late", "title": "Storm Orla cuts power to 900 homes"}]}
    headers = {"Authorization": f"Bearer {KEY}"}
    httpx.post(f"{own.running.url}/collections/wire/articles", json=late, headers=headers, timeout=120)
    expect(stories(page).last).to_contain_text("Storm Orla")


def test_world_is_offered_for_other_languages_and_waited_for(visit, own):
    page = visit(url=own.running.url)
    texts = [
        "Die Fähre Maren Isle ist am Montag im Nebel auf Grund gelaufen. Alle 214 Menschen sind gerettet.",
        "Le ferry Maren Isle s'est échoué lundi dans le brouillard. Les 214 personnes sont sauves.",
    ]
    upload(page, "a.csv", "\n".join(["text", *texts]))
    give_key(page)
    button(page, "Use world").click()
    expect(button(page, "Use world")).to_be_hidden(timeout=600_000)  # it may have to be fetched
    expect(page.get_by_role("combobox", name="Model")).to_have_value("world")
    with page.expect_request("**/granular") as sent:
        headlines(page).nth(1).click()
    assert sent.value.post_data_json["model"] == "world"
