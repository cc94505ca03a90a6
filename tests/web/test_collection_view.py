import re
from datetime import UTC, datetime

from playwright.sync_api import expect

from tests.web.browsing import (
    WIRE,
    button,
    download,
    headlines,
    link,
    region,
    rows_of,
    sizes,
    stories,
    top_of,
    upload,
)

FERRY = "Ferry runs aground off Skerrow Point with 214 aboard"


def test_a_collection_is_made_filled_changed_and_deleted(visit, empty):
    page = visit("/#collections")
    page.get_by_role("textbox", name="Name").fill(empty.name)
    button(page, "Create a collection").click()
    without_ids = re.sub(r"(?m)^\w+,|https\S+", "", WIRE.read_text()) + "?!,,,\n"
    for outcome in ("28 new", "28 already there"):
        link(page, "Add a file").first.click()
        upload(page, "wire.csv", without_ids)
        button(page, "Add 28 articles").click()
        expect(region(page, "Adding a file")).to_contain_text(
            re.compile(f"{outcome}.*Line 30: the article needs")
        )
    assert [
        row["status"] for row in rows_of(download(page, "Download CSV", region(page, "Adding a file")))
    ] == ["unchanged"] * 28 + ["failed"]
    expect(stories(page).first).to_contain_text("Skerrow Point")
    link(page, "Settings").click()
    page.get_by_role("spinbutton", name="Threshold").fill("57")
    button(page, "Save").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    assert empty.call("GET")["threshold"] == 0.57
    link(page, "Collections").click()
    page.get_by_role("textbox", name="Name").fill(empty.name)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("already")
    link(page, empty.name).click()
    link(page, "Settings").click()
    button(page, "Delete this collection").click()
    page.get_by_label("Type its name").fill(empty.name)
    page.keyboard.press("Enter")
    expect(page.get_by_text(f"Deleted {empty.name}")).to_be_visible()
    page.goto(page.url + f"/{empty.name}")
    expect(page.get_by_role("alert")).to_contain_text("no collection")


def test_a_story_shows_its_sources_timeline_and_copies(visit, wire):
    page = visit(wire.path)
    story = region(page, "Story")
    expect(story).to_contain_text("11 articles · 8 sources · 3 copies")
    expect(story.get_by_role("img")).to_have_accessible_name(
        re.compile("busiest hour is 5 May 2025.*3 articles")
    )
    expect(headlines(page)).to_have_count(8)
    button(story, "2 copies").click()
    expect(story.locator(".copies .member:visible")).to_contain_text(["Aldwick Courier", "Hill Gazette"])
    headlines(page).nth(1).click()
    expect(page.get_by_role("dialog")).to_contain_text("A copy")
    expect(region(page, "Its original, highlighted")).to_have_text(FERRY)
    page.keyboard.press("Escape")
    expect(link(story, "Island Post").first).to_have_attribute("href", "https://islandpost.example/f3")
    story.locator("summary").click()
    link(story.locator(".chips"), "Isles Radio").click()
    expect(stories(page)).to_have_count(1)
    expect(headlines(page).first).to_contain_text("Lifeboats take 214")


def test_filters_are_in_the_address(visit, wire):
    page = visit(wire.path)
    page.get_by_role("combobox", name="Time").select_option("Last 24 hours")
    link(page, "Show that day").click()
    expect(stories(page)).to_have_count(2)
    page.get_by_label("From (UTC)").fill("2025-05-05")
    page.get_by_role("combobox", name="Order").select_option("Latest")
    page.get_by_role("combobox", name="Articles").select_option("2 or more")
    page.get_by_role("searchbox", name="Search").fill("divers OR mortgages")
    expect(sizes(page)).to_have_text(["11 articles:", "4 articles:"])
    stories(page).last.click()
    expect(headlines(page).first.locator("mark")).to_have_text("Mortgages")
    shared = visit("/#" + page.url.partition("#")[2])
    expect(stories(shared).locator("mark")).to_have_text(["Divers", "Mortgages"])
    expect(headlines(shared).first).to_contain_text("Mortgages")
    expect(shared.get_by_role("combobox", name="Order")).to_have_value("latest")
    assert [row["id"] for row in rows_of(download(shared, "Download CSV"))] == ["b4", "f10"]


def test_arrivals_appear_without_moving_what_is_read(visit, wire):
    page = visit(f"{wire.path}?story=f", viewport={"width": 1200, "height": 500})
    read, listed = headlines(page).filter(has_text="Three hurt"), stories(page).filter(has_text="Arden")
    read.scroll_into_view_if_needed()
    tick = page.get_by_role("checkbox", name="Three hurt")
    tick.check()
    tops = top_of(read), top_of(listed)
    now = datetime.now(UTC).isoformat()
    wire.add(
        {"id": "f12", "story": "f", "title": "Inquiry opens into Skerrow Point grounding", "published": now},
        {"id": "f13", "story": "f", "title": FERRY, "source": "Late Post", "published": "2025-05-05T20:00Z"},
        *(
            {"id": f"s{n}", "story": "s", "title": f"Storm Orla cuts power to {n}00 homes"}
            for n in range(1, 7)
        ),
    )
    expect(headlines(page).last).to_contain_text("Inquiry opens")
    expect(stories(page).last).to_contain_text(re.compile("6 articles: Storm Orla.*new"))
    expect(sizes(page).first).to_have_text("13 articles:")
    assert (top_of(read), top_of(listed)) == tops
    expect(tick).to_be_focused()
    expect(tick).to_be_checked()
    button(page, "8 new articles").click()
    expect(stories(page).nth(1)).to_contain_text("Storm Orla")


def test_a_long_list_goes_on_as_it_is_scrolled(visit, empty):
    empty.add(*({"id": n, "story": n, "title": f"Notice {n}"} for n in range(70)))
    page = visit(f"{empty.path}?sort=latest")
    expect(stories(page)).to_have_count(30)
    empty.add({"id": "late", "story": "late", "title": "Late notice", "published": "2020-01-01"})
    button(page, "1 new article").click()
    expect(button(page, "1 new article")).to_be_hidden()
    for count in (30, 60, 71):
        expect(stories(page)).to_have_count(count)
        stories(page).last.scroll_into_view_if_needed()
    assert len(set(stories(page).all_inner_texts())) == 71


def test_text_runs_the_way_of_most_of_its_letters(visit, empty):
    titles = {"BBC: جنوح عبارة قبالة الساحل وإنقاذ جميع ركابها": "rtl", "Ferry aground, says ידיעות": "ltr"}
    empty.add(*({"id": title, "story": "one", "title": title} for title in titles))
    page = visit(empty.path)
    for title, direction in titles.items():
        expect(headlines(page).filter(has_text=title)).to_have_css("direction", direction)
    headlines(page).first.click()
    expect(region(page, "This article, highlighted").locator("p")).to_have_css("direction", "rtl")
