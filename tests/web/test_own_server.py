"""Servers that want a key, stop and come back, cannot download `world`, or use PostgreSQL."""

from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest
from huggingface_hub.constants import HF_HUB_CACHE
from playwright.sync_api import expect

from tests import servers
from tests.web.browsing import (
    FOREIGN,
    assert_accessible,
    button,
    dialog,
    headlines,
    items,
    news,
    open_tab,
    region,
    stories,
    toast,
    upload,
)
from tests.web.wire import WIRE

KEY = "open-sesame"
KEYS = {"SAMESTORY_API_KEY": KEY, "SAMESTORY_READ_KEY": "reader"}


class Restartable(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.port = servers.free_port()
        self.settings = {
            **KEYS,
            "SAMESTORY_DATABASE": f"sqlite:///{folder}/stories.db",
            "SAMESTORY_MAX_ARTICLES": "20",  # so that wire.csv is read and added in parts
            "HF_HUB_CACHE": str(folder),
            "HF_HUB_OFFLINE": "1",
        }
        for encoder in Path(HF_HUB_CACHE).glob("models--*--all-MiniLM-L6-v2"):
            (folder / encoder.name).symlink_to(encoder)

    def start(self):
        self.running = self.enter_context(servers.running_server(env=self.settings, port=self.port))

    def call(self, method, route, **options):
        headers = {"Authorization": f"Bearer {KEY}"}
        httpx.request(
            method, self.running.url + route, headers=headers, timeout=120, **options
        ).raise_for_status()


@pytest.fixture(scope="module")
def own(tmp_path_factory, server):
    """`server` has fetched the English encoder."""
    with Restartable(tmp_path_factory.mktemp("own")) as own:
        own.start()
        yield own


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
    assert_accessible(page)
    give_key(page)
    expect(page.get_by_role("combobox", name="Model")).to_contain_text("world")
    page.reload()
    open_tab(page, "Compare two")
    button(page, "Unrelated").click()
    expect(page.locator("pre").first).to_contain_text("Bearer $SAMESTORY_API_KEY")
    assert KEY not in page.content() + page.url


def test_the_bare_address_leads_to_what_there_is_to_read(visit, own):
    page = visit("/", url=own.running.url)
    give_key(page)
    expect(page.get_by_text("There are none yet")).to_be_visible()
    for name, place in [(None, "stories"), ("one", "collections/one"), ("two", "collections")]:
        if name:
            own.call("PUT", f"/collections/{name}")
        page.goto(own.running.url)
        expect(page).to_have_url(f"{own.running.url}/#{place}")
    for name in ("one", "two"):
        own.call("DELETE", f"/collections/{name}")


def test_an_editor_and_a_reader_share_a_desk_on_postgresql(visit, postgres_url):
    with servers.running_server(env=KEYS | {"SAMESTORY_DATABASE": postgres_url}) as server:
        editor = visit("/#collections", url=server.url)
        give_key(editor)
        editor.get_by_role("textbox", name="Name").fill("wire")
        editor.keyboard.press("Enter")
        upload(editor, "wire.csv", WIRE.read_bytes())
        expect(editor.get_by_text("28 will be added")).to_be_visible()
        button(editor, "Add 28 articles").click()
        expect(region(editor, "Adding a file")).to_contain_text("28 new")

        reader = visit("/#collections/wire?source=sport", url=server.url)
        give_key(reader, "reader")
        expect(stories(reader)).to_have_count(2)
        editor.get_by_role("searchbox", name="Search").fill("petrakis")
        expect(headlines(editor)).to_contain_text(["Petrakis"])
        button(editor, "Merge story").click()
        dialog(editor).get_by_role("searchbox").fill("ashgr")
        expect(items(editor, "Choices")).to_have_count(1)
        button(dialog(editor), "Ashgrove").click()
        expect(stories(reader).filter(has_text="3 articles")).to_be_visible()
        for tab, shown in [
            ("What is new", news(reader).first),
            ("Watches", reader.get_by_text("There are none yet")),
            ("Suggestions", reader.get_by_text("nothing to suggest").or_(items(reader, "Suggestions").first)),
            ("Takedowns", reader.get_by_text("Nothing is taken down")),
            ("Corrections", items(reader, "Corrections")),
        ]:
            open_tab(reader, tab)
            expect(shown).to_be_visible()

        button(reader, "Undo").click()
        expect(reader.get_by_text("Your key only reads")).to_be_visible()
        button(reader, "Cancel").click()
        expect(toast(reader)).to_contain_text("allows only what changes nothing")
        button(reader, "Undo").click()
        give_key(reader)
        expect(items(reader, "Corrections")).to_contain_text(["Undone"])
        for page in (editor, reader):  # or the server would wait for their requests
            page.close()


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
    own.call("POST", "/collections/wire/articles", json=late)
    expect(stories(page).filter(has_text="Storm Orla")).to_be_visible()
    own.call("DELETE", "/collections/wire")


def test_a_failed_download_of_world_is_named_and_stops_nothing_else(visit, own):
    page = visit("/#collections", url=own.running.url)
    give_key(page)
    open_tab(page, "Group a file")
    model = page.get_by_role("combobox", name="Model")
    model.select_option("world")
    upload(page, "a.csv", FOREIGN)
    expect(page.get_by_role("alert")).to_contain_text("The model world could not be loaded")
    expect(button(page, "Try again")).to_be_visible()
    expect(page.locator("#waiting")).to_be_empty()
    model.select_option("auto")
    expect(stories(page)).to_have_count(2)
    expect(page.get_by_role("listitem").filter(has_text="world")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)
