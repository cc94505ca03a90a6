import re

import pytest
from playwright.sync_api import expect

from tests.web.browsing import (
    button,
    deafen,
    dialog,
    headlines,
    items,
    open_tab,
    region,
    stories,
    tick,
    toast,
)
from tests.web.wire import wire_articles

REFUSED = "has changed since you saw it"


def test_each_editor_sees_the_others_corrections(visit, wire):
    ann, bob = visit(f"{wire.path}?story=c"), visit(f"{wire.path}?story=c")
    for page in (ann, bob):
        button(page, "Merge story").click()
    late = button(dialog(bob), "Tollan museum")
    expect(late).to_be_visible()
    dialog(ann).get_by_label("Your name").fill("Ann")
    button(dialog(ann), "Petrakis").click()
    expect(toast(ann)).to_contain_text("Merged")
    late.click()
    expect(toast(bob)).to_contain_text(re.compile(f"{REFUSED}. Ann merged 2 articles"))
    expect(bob).to_have_url(re.compile("story=p$"))
    expect(headlines(bob)).to_contain_text(["Ashgrove", "Petrakis"])
    assert wire.story_of("m1") == "m"
    open_tab(bob, "Corrections")
    expect(button(items(bob, "Corrections"), "Undo")).to_be_visible()
    button(toast(ann), "Undo").click()
    expect(items(bob, "Corrections")).to_contain_text([re.compile("Undone.*Ann")])
    expect(toast(ann)).to_contain_text("Undone")
    tick(ann, "Petrakis")
    button(ann, "Move…", exact=True).click()
    button(dialog(ann), "Tollan museum").click()
    expect(items(bob, "Corrections").locator("strong")).to_have_text(["Moved", "Merged"])


@pytest.mark.parametrize(("act", "changed"), [("Merge story…", "p"), ("Move…", "c")])
def test_a_choice_made_on_a_stale_card_moves_nothing(visit, wire, act, changed):
    page = visit(f"{wire.path}?story=c")
    if act == "Move…":
        tick(page, "Ashgrove")
    button(page, act, exact=True).click()
    choice = button(dialog(page), "Petrakis")
    expect(choice).to_be_visible()
    wire.call("POST", "/moves", json={"articles": ["m1"], "story": changed})
    choice.click()
    expect(toast(page)).to_contain_text(f"{REFUSED}. Another editor moved 1 article")
    assert [wire.story_of(each) for each in ("c1", "c2", "p1")] == ["c", "c", "p"]
    button(page, act, exact=True).click()
    dialog(page).get_by_role("searchbox").fill("petrakis")
    expect(items(page, "Choices")).to_have_count(1)
    choice.click()
    expect(button(page, "Undo")).to_be_visible()


def test_a_split_in_a_tab_that_slept_moves_nothing(visit, wire):
    page = visit(f"{wire.path}?story=c&article=c2")
    deafen(page)
    split = button(dialog(page), "Split off")
    expect(split).to_be_visible()
    wire.call("POST", "/moves", json={"articles": ["c2"], "story": "p"})
    split.click()
    expect(toast(page)).to_contain_text(REFUSED)
    expect(region(page, "Story")).to_contain_text("1 article ·")
    assert wire.story_of("c2") == "p"


def test_what_ends_elsewhere_closes(visit, wire):
    page = visit(f"{wire.path}?story=c&article=c2")
    expect(dialog(page)).to_contain_text("Brandt")
    wire.call("DELETE", "/articles/c2")
    expect(toast(page)).to_contain_text("no longer in this story")
    expect(dialog(page)).to_have_count(0)
    wire.call("DELETE", "/articles/c1")
    expect(region(page, "Story")).to_be_hidden()
    button(page, "Update the list").click()
    expect(stories(page)).to_have_count(7)


def test_suggestions_come_and_go_and_a_stale_one_is_refused(visit, empty):
    b1, b2, b3 = (x | {"story": x["id"]} for x in wire_articles() if x["id"] in ("b1", "b2", "m1"))
    empty.add(b1, b3)
    page = visit(f"{empty.path}/suggestions")
    expect(page.get_by_text("nothing to suggest")).to_be_visible()
    empty.add(b2)
    expect(items(page, "Suggestions")).to_have_count(1)
    merge = empty.call("POST", "/stories/b2/merge", json={"into": "b1"})
    expect(items(page, "Suggestions")).to_have_count(0)
    empty.call("DELETE", f"/corrections/{merge['correction']}")
    deafen(page)
    expect(items(page, "Suggestions")).to_have_count(1)
    empty.call("POST", "/stories/b2/merge", json={"into": "m1"})
    button(page, "Merge").click()
    expect(toast(page)).to_contain_text(REFUSED)
    assert (empty.story_of("b1"), empty.story_of("b2")) == ("b1", "m1")


def test_an_old_tab_saves_only_what_was_changed_and_overwrites_nothing(visit, wire):
    def save(control, value):
        page.get_by_role("spinbutton", name=control).fill(value)
        expect(page.get_by_text("Saved.")).to_be_hidden()
        button(page, "Save").click()

    page = visit(f"{wire.path}/settings")
    deafen(page)
    window = page.get_by_role("spinbutton", name="Window")
    expect(window).to_have_value("168")
    wire.call("PUT", json={"window_hours": 48})
    save("Threshold", "57")
    expect(page.get_by_text("Saved.")).to_be_visible()
    expect(window).to_have_value("48")
    wire.call("PUT", json={"window_hours": 24})
    save("Window", "72")
    expect(page.get_by_role("alert")).to_contain_text("someone else has changed that setting")
    expect(window).to_have_value("24")
    assert [wire.call("GET")[name] for name in ("threshold", "window_hours")] == [0.57, 24]
    wire.call("DELETE")
    wire.call("PUT")
    save("Threshold", "60")
    expect(page.get_by_role("alert")).to_contain_text("made again meanwhile")
    assert wire.call("GET")["threshold"] is None
    wire.call("DELETE")
    save("Threshold", "60")
    expect(page.get_by_role("alert")).to_contain_text("no collection")
    assert wire.client.get(f"/collections/{wire.name}").status_code == 404
