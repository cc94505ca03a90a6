"""Nothing ends the live updates for good."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.browsing import deafen, headlines, hold, open_tab, sizes, stories

STORM = {"id": "s1", "story": "s", "title": "Storm Orla cuts power to 900 homes", "published": "2025-05-06"}


def test_days_in_the_wrong_order_are_named(visit, wire):
    page = visit(f"{wire.path}?range=days&from=2025-05-06&to=2025-05-06")
    expect(stories(page)).to_have_count(2)
    page.get_by_label("From (UTC)").fill("2025-05-08")
    expect(page.get_by_role("alert").first).to_have_text("The day in “From” is after the day in “To”.")
    expect(stories(page)).to_have_count(0)
    wire.add(STORM)
    expect(page.get_by_role("heading", name="29 articles")).to_be_visible()
    page.get_by_label("From (UTC)").fill("2025-05-06")
    expect(stories(page)).to_have_count(3)
    expect(page.get_by_role("alert")).to_have_count(0)
    wire.add(STORM | {"id": "s2"})
    expect(stories(page).filter(has_text="Orla")).to_contain_text("2 articles")


def test_a_failing_server_is_named_and_outlasted(visit, wire):
    page = visit(wire.path)
    expect(headlines(page).first).to_be_visible()
    for number, (route, status, message) in enumerate(
        [
            ("changes", 503, "cannot be reached"),
            ("changes", 500, "answered 500"),
            ("stories", 500, "answered 500"),
        ]
    ):
        page.route(re.compile(f"/{route}\\?"), lambda route, _, status=status: route.fulfill(status=status))
        wire.add(STORM | {"id": f"before{number}"})
        expect(page.get_by_text(message)).to_be_visible()
        page.unroute_all()
        wire.add(STORM | {"id": f"after{number}"})
        expect(sizes(page).last).to_have_text(f"{2 * number + 2} articles:")
        expect(page.get_by_text(message)).to_be_hidden()


@pytest.mark.parametrize("late", [r"/stories/f$", r"/stories\?"], ids=["list first", "story first"])
def test_a_collection_that_is_made_again_is_read_anew(visit, wire, late):
    page = visit(f"{wire.path}?story=f")
    expect(headlines(page).first).to_be_visible()
    expect(stories(page)).to_have_count(8)
    wire.call("DELETE")
    expect(page.get_by_role("alert")).to_contain_text("no collection")
    expect(stories(page)).to_have_count(0)
    with hold(page, late):
        with hold(page, "/changes"):  # or the page could see it while it is empty
            wire.add(STORM)
        expect(stories(page).filter(has_text="Orla").or_(page.locator(".board:not(.open)"))).to_be_visible()
    expect(stories(page)).to_contain_text(["Storm Orla"])
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(page.locator("main")).not_to_contain_text("Skerrow")
    wire.add(STORM | {"id": "s2"})
    expect(sizes(page)).to_have_text(["2 articles:"])


def test_a_view_that_finds_its_collection_gone_has_the_whole_desk_say_so(visit, wire):
    page = visit(f"{wire.path}?story=f")
    deafen(page)
    open_tab(page, "Takedowns")
    expect(page.get_by_text("Nothing is taken down")).to_be_visible()
    wire.call("DELETE")
    open_tab(page, "Stories")
    expect(page.get_by_role("search")).to_be_hidden()
    expect(page.get_by_role("alert")).to_contain_text(["no collection"])
    expect(page.get_by_role("alert")).to_have_count(1)
