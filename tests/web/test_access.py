"""The page for everyone: by keyboard, on a phone, in the dark, to a screen reader."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.web.browsing import PHONE, button, headlines, link, region, stories, top_of, upload

AXE = Axe()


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


def test_on_a_phone_a_story_covers_the_list_and_gives_it_back(visit, wire):
    page = visit(wire.path, **PHONE)
    last = stories(page).last
    last.scroll_into_view_if_needed()
    top = top_of(last)
    last.click()
    expect(headlines(page)).to_be_in_viewport()
    expect(stories(page)).to_have_count(0)
    link(page, "All stories").click()
    expect(last).to_be_focused()
    assert top_of(last) == top


@pytest.mark.parametrize("options", [{}, PHONE | {"color_scheme": "dark"}], ids=["desk", "dark phone"])
def test_every_view_fits_and_passes_axe(visit, wire, options):
    def check(ready):
        expect(ready).to_be_visible()
        expect(page.locator("[aria-busy=true]")).to_have_count(0)
        results = AXE.run(page)
        assert not results.violations_count, results.generate_report()
        overflow = "[document.documentElement, ...document.querySelectorAll('dialog, .pane')]"
        assert page.evaluate(f"{overflow}.every(node => node.scrollWidth <= node.clientWidth)")

    wire.add({"id": "x", "story": "f", "title": "Rovers win the cup " + "x" * 300, "source": "y" * 200})
    page = visit(reduced_motion="reduce", **options)
    darkness = page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/g)")
    assert (max(map(int, darkness)) < 50) == bool(options)
    upload(page, "a.csv", "title,date\nFog closes the port,soon\n?!,\n")
    check(stories(page))
    link(page, "Compare two").click()
    button(page, "Look-alike events").click()
    check(region(page, "The details"))
    link(page, "Collections").click()
    check(link(page, wire.name))
    link(page, wire.name).click()
    check(stories(page).first)
    stories(page).first.click()
    button(page, "2 copies").click()
    page.get_by_role("checkbox").first.check()
    check(headlines(page).first)
    headlines(page).last.click()
    check(region(page, "The details"))
    button(page.get_by_role("dialog"), "Move").click()
    check(button(page.get_by_role("dialog"), "Petrakis"))
    page.keyboard.press("Escape")
    page.goto(page.url.partition("?")[0] + "/suggestions")
    check(button(page, "Split off").first)
    button(page, "Split off").first.click()
    link(page, "Corrections").click()
    check(page.get_by_role("list", name="Corrections").get_by_role("listitem"))
    link(page, "Settings").click()
    check(button(page, "Save"))
