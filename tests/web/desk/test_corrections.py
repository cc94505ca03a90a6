import re

import pytest
from playwright.sync_api import expect

from tests.web.browsing import button, dialog, headlines, items, open_tab, sizes, tick, toast, unfold
from tests.web.wire import wire_articles


def test_a_move_takes_the_copies_and_is_signed_listed_and_undone(visit, wire):
    page = visit(f"{wire.path}?story=r")
    unfold(page)
    tick(page, "Voltique recalls")
    button(page, "Move…", exact=True).click()
    picker = page.get_by_role("dialog", name="Move 2 articles")
    picker.get_by_label("Your name").fill("Zoë <b>")
    picker.get_by_label("Note").fill("one piece")
    picker.get_by_role("searchbox").fill("inter ard")
    expect(picker.get_by_role("listitem")).to_have_count(1)
    button(picker, "Arden").click()
    expect(sizes(page)).to_contain_text(["11", "6", "3"])
    expect(headlines(page)).to_have_count(3)
    assert [wire.story_of(each) for each in ("r1", "r3", "r2")] == ["b", "b", "r"]
    open_tab(page, "Corrections")
    entry = items(page, "Corrections")
    expect(entry).to_contain_text(
        re.compile("Moved.*Voltique recalls.* and 1 more from.*Voltique.* to .*Arden.*Zoë <b>.*one piece")
    )
    button(entry, "Undo").click()
    expect(entry).to_contain_text(re.compile("Undone.*Zoë <b>"))
    expect(button(entry, "Undo")).to_have_count(0)
    assert wire.story_of("r1") == "r"


def test_a_story_that_is_found_by_a_stray_is_offered_under_its_own_title(visit, wire):
    wire.add({"id": "x", "story": "f", "title": "Otters return to the Aldwick canal"})
    page = visit(f"{wire.path}?story=m")
    button(page, "Merge story").click()
    dialog(page).get_by_role("searchbox").fill("otte")
    expect(items(page, "Choices").locator(".hit")).to_contain_text(["Otters return"])
    expect(items(page, "Choices").locator(".title")).to_have_text([wire.call("GET", "/stories/f")["title"]])


def test_a_merge_and_a_split_are_undone_in_order(visit, wire):
    page = visit(f"{wire.path}?story=c")
    button(page, "Merge story").click()
    button(dialog(page), "Petrakis").click()
    expect(toast(page)).to_contain_text("Merged")
    expect(page).to_have_url(re.compile("story=p$"))
    unfold(page)
    headlines(page).filter(has_text="Brandt").click()
    expect(dialog(page)).to_contain_text("Placed by an editor")
    button(dialog(page), "Split off").click()
    expect(toast(page)).to_contain_text("Split off")
    expect(headlines(page)).to_have_count(2)
    open_tab(page, "Corrections")
    undos = button(page.get_by_role("list", name="Corrections"), "Undo")
    expect(undos).to_have_count(2)
    split, merge = items(page, "Corrections").all()
    expect(split).to_contain_text(re.compile("Split “.Brandt.* off .* as a story of its own"))
    assert [each.get_attribute("href").split("=")[1] for each in split.get_by_role("link").all()] == [
        "p",
        wire.story_of("c2"),
    ]
    expect(merge).to_contain_text(re.compile("Merged the story of “.Ashgrove.* and 1 more into"))
    undos.last.click()
    expect(page.get_by_text("Nothing was undone")).to_be_visible()
    for left in (1, 0):
        undos.first.click()
        expect(undos).to_have_count(left)
    assert [wire.story_of(each) for each in ("c1", "c2", "p1")] == ["c", "c", "p"]


@pytest.mark.parametrize("reaches_the_server", [True, False])
def test_a_merge_whose_reply_is_lost_is_made_once_and_reported_as_made(visit, wire, reaches_the_server):
    def lose(route):
        if reaches_the_server:
            route.fetch()
        route.abort("connectionreset")

    page = visit(f"{wire.path}?story=c")
    page.route("**/merge", lose, times=1)
    button(page, "Merge story").click()
    button(dialog(page), "Petrakis").click()
    expect(toast(page)).to_contain_text("Merged")
    expect(page).to_have_url(re.compile("story=p$"))
    assert len(wire.call("GET", "/corrections")["items"]) == 1
    button(toast(page), "Undo").click()
    expect(toast(page)).to_contain_text("Undone")
    assert wire.story_of("c1") == "c"


def test_a_double_click_accepts_one_suggestion(visit, empty):
    empty.add(*(x | {"story": x["id"]} for x in wire_articles() if x["id"] in ("b1", "b2", "r1", "r2")))
    page = visit(f"{empty.path}/suggestions")
    expect(items(page, "Suggestions")).to_have_count(2)
    button(page, "Merge").first.hover()
    for clicks in (1, 2):  # the second falls on the card that has moved up
        page.mouse.down(click_count=clicks)
        page.mouse.up(click_count=clicks)
        expect(toast(page)).to_contain_text("Merged")
    button(items(page, "Suggestions"), "Dismiss").click()
    expect(page.get_by_text("nothing to suggest")).to_be_visible()
    assert len(empty.call("GET", "/corrections")["items"]) == 1


def test_suggestions_are_accepted_or_dismissed(visit, empty):
    misplaced = {"b1": "other", "c1": "r", "c2": "r"}
    empty.add(
        *(
            each | {"story": misplaced.get(each["id"], each["story"])}
            for each in wire_articles()
            if each["id"][0] in "brc"
        )
    )
    page = visit(f"{empty.path}/suggestions")
    merge, split = (page.locator(".suggestion", has_text=text) for text in ("one story?", "of its own?"))
    expect(split).to_contain_text(re.compile("2 articles to split off.*Ashgrove.*5 would stay"))
    button(split, "Split off").click()
    expect(toast(page)).to_contain_text("Split off")
    expect(split).to_have_count(0)
    assert empty.story_of("c1") == empty.story_of("c2") != "r"
    button(merge, "Merge").click()
    expect(toast(page)).to_contain_text("Merged")
    expect(page.get_by_text("nothing to suggest")).to_be_visible()
    assert empty.story_of("b1") == empty.story_of("b2")
    button(page, "Undo").click()
    button(merge.get_by_role("heading").locator(".."), "Dismiss").click()
    expect(page.get_by_text("nothing to suggest")).to_be_visible()
    assert empty.story_of("b1") == "other"
    assert empty.call("GET", "/suggestions")["items"] == []
