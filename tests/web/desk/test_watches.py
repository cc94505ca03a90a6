import re

from playwright.sync_api import expect

from tests.web.browsing import button, dialog, headlines, items, link, open_tab, region, toast


def storm(number, **fields):
    article = {"id": f"s{number}", "story": "s", "development": f"d{number}", "source": "Coast Wire"}
    return article | {"title": f"Storm Orla, report {number}"} | fields


def test_a_search_is_saved_alerts_once_and_has_a_feed(visit, wire):
    page = visit(f"{wire.path}?q=Storm+Orla&source=coast", permissions=["clipboard-read", "clipboard-write"])
    button(page, "Save as a watch").click()
    button(dialog(page), "Save the watch").click()
    expect(region(page, "Watch")).to_contain_text("Nothing has set it off")
    expect(items(page, "Watches")).to_contain_text([re.compile("Storm-Orla.*with “.Storm Orla.*“.coast")])
    wire.add(storm(1), storm(2, development="d1"), storm(3, source="Isles Radio"))
    wire.add(storm(4))
    expect(items(page, "Alerts")).to_contain_text([re.compile("report 4.*follows an earlier"), "report 1"])
    expect(items(page, "Alerts")).to_have_count(2)
    button(page, "Copy the Atom address").click()
    expect(button(page, "Copied")).to_be_visible()
    assert "report 4" in wire.client.get(page.evaluate("navigator.clipboard.readText()")).text
    wire.call("DELETE", "/articles/s4")
    expect(items(page, "Alerts")).to_have_count(1)
    link(items(page, "Alerts"), "report 1").click()
    expect(headlines(page).first).to_contain_text("Storm Orla")


def test_saving_a_watch_does_not_make_a_deleted_collection_again(visit, wire):
    page = visit(f"{wire.path}?q=ferry")
    button(page, "Save as a watch").click()
    wire.call("DELETE")
    button(dialog(page), "Save the watch").click()
    expect(dialog(page)).to_contain_text("no collection")
    assert wire.client.get(f"/collections/{wire.name}").status_code == 404


def test_a_watch_is_not_overwritten_and_can_be_deleted(visit, wire):
    wire.call("PUT", "/watches/ferry", json={"q": "orla"})
    wire.add(*map(storm, range(35)))
    page = visit(f"{wire.path}?q=ferry")
    button(page, "Save as a watch").click()
    button(dialog(page), "Save the watch").click()
    expect(dialog(page)).to_contain_text("There is a watch named ferry already")
    page.keyboard.press("Escape")
    open_tab(page, "Watches")
    expect(items(page, "Alerts")).to_have_count(30)
    expect(items(page, "Alerts").first).to_contain_text("report 34")
    button(page, "Show older ones").click()
    expect(items(page, "Alerts")).to_have_count(35)
    button(page, "Delete this watch").click()
    button(dialog(page), "Delete").click()
    expect(toast(page)).to_contain_text("Deleted the watch ferry")
    expect(page.get_by_text("There are none yet")).to_be_visible()
    assert wire.call("GET", "/watches")["items"] == []
