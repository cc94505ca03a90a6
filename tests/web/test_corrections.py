import re

from playwright.sync_api import expect

from tests.web.browsing import button, headlines, link, region, sizes, stories, wire_articles


def test_a_move_takes_the_copies_and_is_signed_listed_and_undone(visit, wire):
    page = visit(f"{wire.path}?story=r")
    page.get_by_role("checkbox", name="Voltique recalls").check()
    button(page, "Move").click()
    dialog = page.get_by_role("dialog", name="Move 2 articles")
    dialog.get_by_label("Your name").fill("Zoë <b>")
    dialog.get_by_label("Note").fill("one piece")
    dialog.get_by_role("searchbox").fill("arden")
    expect(dialog.get_by_role("listitem")).to_have_count(1)
    button(dialog, "Arden").click()
    expect(sizes(page)).to_contain_text(["11", "6", "3"])
    expect(headlines(page)).to_have_count(3)
    assert [wire.story_of(each) for each in ("r1", "r3", "r2")] == ["b", "b", "r"]
    link(page, "Corrections").click()
    entry = page.get_by_role("list", name="Corrections").get_by_role("listitem")
    expect(entry).to_contain_text(re.compile("Moved.*Voltique recalls.* and 1 more into.*Zoë <b>.*one piece"))
    button(entry, "Undo").click()
    expect(entry).to_have_count(0)
    assert wire.story_of("r1") == "r"


def test_a_merge_and_a_split_are_undone_in_order(visit, wire):
    page = visit(f"{wire.path}?story=c")
    button(page, "Merge story").click()
    button(page.get_by_role("dialog"), "Petrakis").click()
    expect(page).to_have_url(re.compile("story=p$"))
    headlines(page).filter(has_text="Brandt").click()
    expect(page.get_by_role("dialog")).to_contain_text("Placed by an editor")
    button(page.get_by_role("dialog"), "Split off").click()
    expect(headlines(page)).to_have_count(2)
    link(page, "Corrections").click()
    undos = button(page.get_by_role("list", name="Corrections"), "Undo")
    expect(undos).to_have_count(2)
    undos.last.click()
    expect(page.get_by_text("Undo that one first")).to_be_visible()
    for left in (1, 0):
        undos.first.click()
        expect(undos).to_have_count(left)
    assert [wire.story_of(each) for each in ("c1", "c2", "p1")] == ["c", "c", "p"]


def test_a_story_that_ends_elsewhere_closes(visit, wire):
    page = visit(f"{wire.path}?story=m")
    expect(headlines(page)).to_have_count(1)
    wire.call("DELETE", "/articles/m1")
    expect(region(page, "Story")).to_be_hidden()
    button(page, "Update the list").click()
    expect(stories(page)).to_have_count(7)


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
    expect(split).to_have_count(0)
    assert empty.story_of("c1") == empty.story_of("c2") != "r"
    button(merge, "Merge").click()
    expect(page.get_by_text("nothing to suggest")).to_be_visible()
    assert empty.story_of("b1") == empty.story_of("b2")
    button(page, "Undo").click()
    button(merge.get_by_role("heading").locator(".."), "Dismiss").click()
    expect(page.get_by_text("nothing to suggest")).to_be_visible()
    assert empty.story_of("b1") == "other"
    assert empty.call("GET", "/suggestions")["items"] == []
