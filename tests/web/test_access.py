"""The page for everyone: by keyboard, on a phone, in the dark, to a screen reader."""

import pytest
from playwright.sync_api import expect

from tests.web.browsing import (
    PHONE,
    assert_accessible,
    button,
    dialog,
    headlines,
    items,
    link,
    news,
    open_tab,
    region,
    stories,
    tick,
    toast,
    top_of,
    upload,
)
from tests.web.wire import WIRE, rows_of


def tab_to(page, target, key="Tab"):
    expect(target).to_be_visible()
    for _ in range(60):
        if target.evaluate("node => node === document.activeElement"):
            return
        page.keyboard.press(key)
    pytest.fail(f"{key} does not reach {target}")


def press(page, target, key="Enter", by="Tab"):
    tab_to(page, target, by)
    page.keyboard.press(key)


def test_a_story_is_found_read_and_corrected_by_keyboard_alone(visit, wire):
    page = visit()
    press(page, link(page, "Collections"))
    press(page, link(page, wire.name))
    tab_to(page, page.get_by_role("searchbox", name="Search"))
    page.keyboard.type("voltique")
    expect(stories(page)).to_have_count(1)
    press(page, stories(page))
    expect(region(page, "Story").get_by_role("heading")).to_be_focused()
    member = headlines(page).filter(has_text="shares fall")
    press(page, member)
    expect(region(page, "Its match, highlighted")).to_be_visible()
    page.keyboard.press("Escape")
    expect(member).to_be_focused()
    press(page, page.get_by_role("checkbox", name="shares fall"), "Space", by="Shift+Tab")
    press(page, button(page, "Split off"), by="Shift+Tab")
    expect(button(page, "Undo")).to_be_focused()
    assert wire.story_of("r5") != "r"
    page.keyboard.press("Enter")
    expect(member).to_be_visible()
    assert wire.story_of("r5") == "r"


def test_a_story_that_was_left_with_escape_opens_again(visit, wire):
    page = visit(wire.path)
    second = stories(page).nth(1)
    tab_to(page, second)
    for _ in range(2):
        page.keyboard.press("Enter")
        expect(region(page, "Story").get_by_role("heading", name="Voltique")).to_be_focused()
        page.keyboard.press("Escape")
        expect(second).to_be_focused()


def test_news_watches_and_takedowns_work_by_keyboard_alone(visit, wire):
    page = visit(wire.path)
    press(page, link(page, "What is new"))
    press(page, news(page).filter(has_text="refloated"))
    expect(headlines(page).filter(has_text="refloated")).to_be_focused()
    press(page, page.get_by_role("checkbox", name="refloated"), "Space", by="Shift+Tab")
    press(page, button(page, "Move…", exact=True), by="Shift+Tab")
    press(page, dialog(page).get_by_label("Another story"), "ArrowRight", by="Shift+Tab")
    press(page, button(dialog(page), "Divers inspect"))
    expect(toast(page)).to_contain_text("Moved")
    press(page, button(page, "Remove…"), by="Shift+Tab")
    press(page, button(dialog(page), "Remove 1 article"))
    press(page, link(page, "See the takedowns"))
    press(page, button(page, "Lift"), by="Shift+Tab")
    expect(toast(page)).to_contain_text("Lifted")
    press(page, link(page, "What is new"), by="Shift+Tab")
    press(page, button(page, "Save as a watch"))
    page.keyboard.press("Enter")
    tab_to(page, button(page, "Copy the Atom address"))


def test_files_settings_suggestions_and_comparing_work_by_keyboard_alone(visit, empty):
    def choose(content):
        with page.expect_file_chooser() as chooser:
            press(page, button(page, "Choose a file"))
        chooser.value.set_files(
            {"name": f"{empty.name}.csv", "mimeType": "text/csv", "buffer": content.encode()}
        )

    rates = [row["title"] for row in rows_of(WIRE.read_text()) if row["id"] in ("b1", "b2")]
    page = visit()
    choose(f'title\n"{rates[0]}"')
    press(page, button(page, "Keep as a collection"))
    page.keyboard.press("Enter")
    expect(region(page, "Adding a file")).to_contain_text("1 new")
    press(page, link(page, "Settings"))
    tab_to(page, page.get_by_role("spinbutton", name="Window"))
    page.keyboard.type("48\n")
    expect(page.get_by_text("Saved.")).to_be_visible()
    press(page, link(page, "Add a file").first, by="Shift+Tab")
    choose("title\nFog closes the port")
    press(page, button(page, "Add 1 article"))
    empty.add({"id": "b2", "story": "b2", "title": rates[1]})
    press(page, link(page, "Suggestions"), by="Shift+Tab")
    press(page, button(page, "Merge", exact=True))
    expect(toast(page)).to_contain_text("Merged")
    press(page, link(page, "Corrections"), by="Shift+Tab")
    press(page, button(items(page, "Corrections"), "Undo"))
    expect(page.get_by_role("heading", name="3 stories in 3 articles")).to_be_visible()
    press(page, link(page, "Compare two"), by="Shift+Tab")
    press(page, button(page, "A wire reprint"))
    expect(region(page, "Event")).to_contain_text("A copy")


def test_on_a_phone_no_words_are_cut_off_and_the_filters_in_use_show(visit, wire):
    title = "Ferry owner is fined after an inquiry finds that the crew had been told to keep their speed " * 2
    wire.add({"id": "long", "story": "long", "title": title.strip(), "source": "Northern Herald"})
    is_cut = "node => node.checkVisibility() && node.clientWidth > 1 && node.scrollWidth > node.clientWidth"
    cut = f"[...document.querySelectorAll('main *')].filter({is_cut}).map(node => node.textContent)"
    page = visit(f"{wire.path}?source=herald&sort=latest", **PHONE)
    expect(stories(page).first.locator(".title")).to_have_text(title)
    expect(items(page, "Filters in use")).to_contain_text(["Order: Latest", "Source: herald"])
    assert page.evaluate(cut) == []
    link(page, "Remove Source").click()
    expect(stories(page)).to_have_count(9)
    stories(page).filter(has_text="Skerrow").click()
    expect(headlines(page)).to_have_count(4)
    assert page.evaluate(cut) == []


def test_on_a_phone_a_story_covers_the_list_and_gives_it_back(visit, wire):
    page = visit(wire.path, **PHONE)
    last = stories(page).last
    last.scroll_into_view_if_needed()
    top = top_of(last)
    last.click()
    expect(headlines(page)).to_be_in_viewport()
    expect(stories(page)).to_have_count(0)
    link(page, "Back to the list").click()
    expect(last).to_be_focused()
    assert top_of(last) == top


@pytest.mark.parametrize("options", [{}, PHONE | {"color_scheme": "dark"}], ids=["desk", "dark phone"])
def test_every_view_fits_and_passes_axe(visit, wire, options):
    def check(ready):
        expect(ready).to_be_visible()
        assert_accessible(page)

    def check_dialog(opener):
        button(page, opener).click()
        check(dialog(page))
        page.keyboard.press("Escape")

    wire.call("PUT", "/watches/cup", json={"q": "cup"})
    stray = {"id": "x", "story": "f", "development": "x", "source": "y" * 200, "published": "2025-05-07"}
    wire.add(stray | {"title": "Rovers win the cup " + "x" * 300})
    wire.call("DELETE", f"/articles/{'z' * 200}", params={"suppress": True})
    page = visit(reduced_motion="reduce", **options)
    darkness = page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/g)")
    assert (max(map(int, darkness)) < 50) == bool(options)
    upload(page, "a.csv", "text,date,Kop\nFog closes the port,soon,Mist\n?!,,\n")
    check(stories(page))
    check_dialog("Keep as a collection")
    open_tab(page, "Compare two")
    button(page, "Look-alike events").click()
    check(region(page, "The details"))
    open_tab(page, "Collections")
    check(link(page, wire.name))
    link(page, wire.name).click()
    check(stories(page).first)
    stories(page).first.click()
    button(page, "5 repeats").click()
    tick(page, "Divers")
    check(headlines(page).first)
    check_dialog("Remove…")
    headlines(page).last.click()
    check(region(page, "The details"))
    button(dialog(page), "Move…", exact=True).click()
    check(button(dialog(page), "Petrakis"))
    page.keyboard.press("Escape")
    page.goto(page.url.partition("?")[0] + "/suggestions")
    check(button(page, "Split off").first)
    button(page, "Split off").first.click()
    for tab, ready, opener in [
        ("Corrections", items(page, "Corrections"), None),
        ("Watches", items(page, "Alerts"), "Delete this watch"),
        ("Takedowns", items(page, "Takedowns"), None),
        ("Settings", button(page, "Save"), "Delete this collection"),
        ("What is new", news(page).first, None),
    ]:
        open_tab(page, tab)
        check(ready)
        if opener:
            check_dialog(opener)
    page.goto(page.url.replace("/new", "/add"))
    upload(page, "a.csv", "id,title\nm1,Fog closes the port\n")
    check(page.get_by_text("1 will be added"))
    button(page, "Add 1 article").click()
    expect(region(page, "Adding a file")).to_contain_text("1 new")
    if options:
        button(page, "Filters").click()
    check(region(page, "Adding a file"))
    check_dialog("Save as a watch")
