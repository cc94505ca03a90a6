import re
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from tests.web.browsing import (
    FERRY,
    button,
    dialog,
    download,
    headlines,
    link,
    region,
    sizes,
    stories,
    top_of,
    unfold,
)
from tests.web.wire import rows_of, wire_articles


def notices(numbers, **fields):
    return [{"id": f"n{n}", "story": f"s{n}", "title": f"Notice {n}"} | fields for n in numbers]


def scroll_until(page, count):
    for shown in range(30, count, 30):
        expect(stories(page).nth(shown - 1)).to_be_attached()
        stories(page).nth(shown - 1).scroll_into_view_if_needed()
    expect(stories(page)).to_have_count(count)


def test_a_story_shows_its_sources_times_and_copies(visit, wire):
    page = visit(wire.path, timezone_id="Asia/Tokyo")
    story = region(page, "Story")
    expect(story).to_contain_text(
        "11 articles · 4 developments · 8 sources · 5 May – 6 May 2025, 04:25 · 3 copies"
    )
    expect(story.get_by_role("img")).to_have_accessible_name(
        re.compile("busiest hour is 5 May 2025.*3 articles")
    )
    unfold(page)
    copies = story.locator(".member", has_text="copy")
    expect(copies).to_contain_text(["Aldwick Courier", "Hill Gazette", "Port Hallam"])
    copies.first.get_by_role("link").click()
    expect(dialog(page)).to_contain_text("A copy")
    expect(region(page, "Its original, highlighted")).to_have_text(FERRY)
    page.keyboard.press("Escape")
    expect(link(story, "Island Post").first).to_have_attribute("href", "https://islandpost.example/f3")
    story.locator(".sources summary").click()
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
    shared.get_by_role("searchbox", name="Search").fill("reflo* -divers")
    expect(stories(shared).locator("mark")).to_have_text(["refloated"])


def test_the_download_is_what_the_list_shows(visit, wire):
    page = visit(f"{wire.path}?min=5")
    expect(sizes(page)).to_have_count(2)
    assert [row["id"][0] for row in rows_of(download(page, "Download CSV"))] == ["f"] * 11 + ["r"] * 5
    page.goto(page.url.replace("min=5", "q=mortgages"))
    expect(sizes(page)).to_have_text(["4 articles:"])
    rows = rows_of(download(page, "Download CSV"))
    assert {x["id"]: x["found"] for x in rows} == {"b1": "false", "b2": "false", "b3": "false", "b4": "true"}


def test_a_part_of_a_sources_name_is_enough(visit, wire):
    page = visit(wire.path)
    page.get_by_role("combobox", name="Source").fill("HERAL")
    expect(sizes(page)).to_have_text(["11 articles:", "4 articles:", "2 articles:"])
    expect(region(page, "Story").locator(".member.found")).to_contain_text(["Northern Herald"])


def test_filters_hold_while_articles_arrive(visit, wire):
    page = visit(f"{wire.path}?q=orla&source=wire")
    expect(page.get_by_text("Nothing has all of that")).to_be_visible()
    storm = {"story": "s", "title": "Storm Orla cuts power to 900 homes", "source": "Coast Wire"}
    wire.add(storm | {"id": "s1"}, storm | {"id": "x", "story": "x", "source": "Isles Radio"})
    expect(sizes(page)).to_have_text(["1 article:"])
    search = page.get_by_role("searchbox", name="Search")
    search.press("End")
    search.press_sequentially(" OR arden")
    wire.add(storm | {"id": "s2", "title": "Orla closes the Aldwick bridge"}, *notices([1]))
    expect(sizes(page)).to_have_text(["4 articles:", "2 articles:"])
    expect(page.get_by_role("heading", name="11 stories in 32 articles")).to_be_visible()
    expect(search).to_have_value("orla OR arden")
    expect(search).to_be_focused()


def test_counts_stay_true_far_down_a_list(visit, empty):
    empty.add(*notices(range(140)), *notices([140], story="s0"), *notices([141], story="s2"))
    page = visit(f"{empty.path}?sort=sources")
    scroll_until(page, 140)
    gaining, losing, ending = (stories(page).nth(place) for place in (-2, -1, 40))
    losing.scroll_into_view_if_needed()
    empty.call("DELETE", "/articles/n140")
    empty.call("DELETE", "/articles/n99")
    empty.add(*notices([142, 143], story="s1"))
    expect(gaining).to_contain_text("3 articles")
    expect(losing).to_contain_text("1 article:")
    ending.scroll_into_view_if_needed()
    expect(ending).to_contain_text(re.compile("Notice 99.*No longer in this list"))


@pytest.mark.parametrize("zone", ["America/Los_Angeles", "Pacific/Auckland"])
def test_a_date_without_a_time_is_that_day_everywhere(visit, empty, zone):
    dates = ["2025-05-05"] * 4 + ["2025-05-06T10:00Z"]
    empty.add(*(x | {"published": date} for x, date in zip(wire_articles()[:5], dates, strict=True)))
    page = visit(empty.path, timezone_id=zone)
    expect(stories(page)).to_contain_text("5 May 2025 – 6 May 2025")
    unfold(page)
    expect(region(page, "Story").locator(".time")).to_have_text("5 May 2025")
    expect(page.locator("main")).not_to_contain_text("4 May")


def test_arrivals_appear_without_moving_what_is_read(visit, wire):
    page = visit(f"{wire.path}?story=f", viewport={"width": 1200, "height": 500})
    read, listed = headlines(page).filter(has_text="Divers"), stories(page).filter(has_text="Arden")
    read.evaluate("node => node.scrollIntoView()")
    tick = page.get_by_role("checkbox", name="Divers")
    tick.check()
    tops = top_of(read), top_of(listed)
    now = datetime.now(UTC).isoformat()
    wire.add(
        {"id": "f12", "story": "f", "development": "inquiry", "title": "Inquiry opens", "published": now},
        {
            "id": "f13",
            "story": "f",
            "development": "fog",
            "title": "Fog in the sound",
            "published": "2025-05-05",
        },
        *(
            {"id": f"s{n}", "story": "s", "title": f"Storm Orla cuts power to {n}00 homes"}
            for n in range(1, 7)
        ),
    )
    expect(headlines(page).last).to_contain_text("Inquiry opens")
    expect(stories(page).last).to_contain_text(re.compile("6 articles: Storm Orla.*new"))
    expect(sizes(page).first).to_have_text("13 articles:")
    assert (top_of(read), top_of(listed)) == pytest.approx(tops, abs=1)  # a scroll is in whole pixels
    expect(tick).to_be_focused()
    expect(tick).to_be_checked()
    button(page, "8 new articles").click()
    expect(stories(page).nth(1)).to_contain_text("Storm Orla")


def test_a_story_that_is_opened_again_shows_what_changed_meanwhile(visit, wire):
    page = visit(f"{wire.path}?story=m")
    expect(headlines(page)).to_contain_text(["Tollan museum"])
    stories(page).first.click()
    wire.call("POST", "/articles", json={"articles": [{"id": "m1", "source": "Valley Voice"}]})
    stories(page).filter(has_text="Tollan museum").click()
    expect(region(page, "Story").locator(".member")).to_contain_text(["Valley Voice"])


def test_a_long_list_goes_on_as_it_is_scrolled(visit, empty):
    empty.add(*notices(range(70)))
    page = visit(f"{empty.path}?sort=latest")
    expect(stories(page)).to_have_count(30)
    empty.add({"id": "late", "story": "late", "title": "Late notice", "published": "2020-01-01"})
    button(page, "1 new article").click()
    expect(button(page, "1 new article")).to_be_hidden()
    scroll_until(page, 71)
    assert len(set(stories(page).all_inner_texts())) == 71


def test_text_runs_the_way_of_most_of_its_letters(visit, empty):
    titles = {"BBC: جنوح عبارة قبالة الساحل وإنقاذ جميع ركابها": "rtl", "Ferry aground, says ידיעות": "ltr"}
    empty.call("PUT", json={"model": "news"})  # which is loaded already
    empty.add(*({"id": title, "story": "one", "development": title, "title": title} for title in titles))
    page = visit(empty.path)
    for title, direction in titles.items():
        expect(headlines(page).filter(has_text=title)).to_have_css("direction", direction)
    headlines(page).first.click()
    expect(region(page, "This article, highlighted").locator("p")).to_have_css("direction", "rtl")
