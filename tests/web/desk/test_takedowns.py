from playwright.sync_api import expect

from tests.web.browsing import button, dialog, headlines, items, link, stories, tick, toast
from tests.web.wire import wire_articles


def status_of(wire, article_id):
    article = next(each for each in wire_articles() if each["id"] == article_id)
    return wire.call("POST", "/articles", json={"articles": [article]})["results"][0]["status"]


def test_an_article_is_taken_down_listed_and_lifted(visit, wire):
    page = visit(f"{wire.path}?story=f")
    tick(page, "Divers")
    button(page, "Remove…").click()
    expect(dialog(page)).to_contain_text("Divers inspect hull")
    button(dialog(page), "Remove 1 article").click()
    expect(toast(page)).to_contain_text("Took down 1 article")
    expect(page.locator("main")).not_to_contain_text("Divers")
    assert status_of(wire, "f10") == "suppressed"
    link(page, "See the takedowns").click()
    button(items(page, "Takedowns").filter(has_text="f10"), "Lift").click()
    expect(page.get_by_text("Nothing is taken down")).to_be_visible()
    assert status_of(wire, "f10") == "created"


def test_a_deleted_article_may_come_again(visit, wire):
    page = visit(f"{wire.path}?story=m")
    headlines(page).click()
    button(dialog(page), "Remove…").click()
    dialog(page).get_by_label("Only delete").check()
    button(dialog(page), "Remove 1 article").click()
    expect(toast(page)).to_contain_text("Deleted 1 article")
    expect(stories(page)).to_have_count(7)
    assert status_of(wire, "m1") == "created"


def test_an_address_is_taken_down_whether_or_not_it_is_stored(visit, wire):
    page = visit(f"{wire.path}/takedowns")
    named = page.get_by_label("id or web address")
    named.fill("https://islandpost.example/f3?utm_source=mail")
    named.press("Enter")
    button(dialog(page), "Remove 1 article").click()
    expect(items(page, "Takedowns")).to_contain_text(["f3"])
    named.fill("https://islandpost.example/later?a=<b>#c")
    named.press("Enter")
    expect(toast(page)).to_contain_text("will be refused if it comes")
    button(
        items(page, "Takedowns").filter(has_text="https://islandpost.example/later?a=<b>#c"), "Lift"
    ).click()
    expect(items(page, "Takedowns")).to_have_count(1)
