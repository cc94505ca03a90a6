import re

from playwright.sync_api import expect

from tests.web.browsing import (
    button,
    developments,
    dialog,
    download,
    headlines,
    hold,
    items,
    news,
    open_tab,
    region,
    tick,
    toast,
    unfold,
)
from tests.web.wire import rows_of

INQUIRY = {
    "id": "f12",
    "story": "f",
    "development": "inquiry",
    "title": "Inquiry opens into Skerrow Point grounding",
    "published": "2025-05-07T09:00Z",
}


def test_a_story_is_a_timeline_with_its_repeats_folded(visit, wire):
    page = visit(f"{wire.path}?story=f", timezone_id="UTC")
    cards = wire.call("GET", "/developments", params={"story": "f"})["items"]
    expect(headlines(page)).to_have_text([card["title"] for card in cards])
    expect(developments(page).locator(".time")).to_contain_text(["06:12", "07:55", "13:15", "19:25"])
    first, rescue = developments(page).first, developments(page).nth(1)
    expect(first.locator(".adds")).to_have_count(0)
    expect(rescue.locator(".adds bdi")).to_have_text(cards[1]["adds"])
    expect(rescue).to_contain_text("Coast Wire, Port Hallam News, Evening Signal")
    button(rescue, "2 repeats").click()
    expect(headlines(page)).to_have_count(6)
    button(page, "Show latest first").click()
    expect(headlines(page).first).to_contain_text("refloated")


def test_a_long_timeline_is_shown_in_parts_and_opens_at_a_development(visit, empty):
    empty.add(*({"id": n, "story": "s", "development": f"d{n}", "title": f"Notice {n}"} for n in range(60)))
    page = visit(f"{empty.path}?story=s")
    button(page, "Show more (48 left)").click()
    expect(headlines(page).nth(12)).to_be_focused()
    page.goto(f"{page.url}&development=d57")
    expect(headlines(page).filter(has_text="Notice 57")).to_be_in_viewport()


def test_articles_move_between_developments(visit, wire):
    def move_to(choice):
        button(page, "Move…", exact=True).click()
        dialog(page).get_by_label("A development of this story").check()
        button(dialog(page), choice).click()

    page = visit(f"{wire.path}?story=f")
    unfold(page)
    tick(page, "Three hurt")
    move_to("A new development")
    expect(developments(page)).to_have_count(5)
    assert wire.development_of("f8") != "f-first"
    expect(button(toast(page), "Undo")).to_be_visible()
    with hold(page, "/moves$"):
        move_to("Divers inspect")
        expect(button(toast(page), "Undo")).to_have_count(0)
    expect(developments(page)).to_have_count(4)
    assert wire.development_of("f8") == "divers"
    button(toast(page), "Undo").click()
    expect(developments(page)).to_have_count(5)
    open_tab(page, "Corrections")
    expect(items(page, "Corrections").last).to_contain_text(
        re.compile("Three hurt.* to another development of")
    )


def test_what_is_folded_is_ticked_with_its_lead(visit, wire):
    page = visit(f"{wire.path}?story=f")
    tick(page, "rescue")
    button(page, "Split off").click()
    expect(developments(page)).to_have_count(3)
    assert [x["id"] for x in wire.stored() if x["story"] == wire.story_of("f6")] == ["f6", "f7", "f9"]


def test_what_is_new_marks_the_developments_since_the_last_look(visit, wire):
    page = visit(f"{wire.path}/new", bypass_csp=True)
    memory, marked = f"samestory-looked-{wire.name}", news(page).filter(has=page.locator(".badge"))
    expect(news(page)).to_have_count(12)
    expect(news(page).first).to_contain_text("Tollan museum")
    expect(marked).to_have_count(0)
    page.wait_for_function("key => key in localStorage", arg=memory)
    open_tab(page, "Settings")
    repeat = INQUIRY | {
        "id": "b5",
        "story": "b",
        "development": "b-first",
        "title": "Arden's rate is now 4.75%",
    }
    wire.add(INQUIRY, repeat)
    looked = page.evaluate("key => localStorage[key]", memory)
    open_tab(page, "What is new")
    expect(marked).to_contain_text(["Inquiry opens"])
    expect(news(page).first.locator(".adds")).to_contain_text("Inquiry")
    page.get_by_role("combobox", name="Time").select_option("Since I last looked")
    expect(news(page)).to_have_count(1)
    assert [row["lead"] for row in rows_of(download(page, "Download CSV"))] == ["f12"]
    news(page).first.click()
    expect(headlines(page).first).to_be_focused()
    expect(region(page, "Story")).to_contain_text("5 developments")
    page.wait_for_function("([key, before]) => localStorage[key] !== before", arg=[memory, looked])
    open_tab(page, "Settings")
    open_tab(page, "What is new")
    expect(page.get_by_text("Nothing new has arrived")).to_be_visible()


def test_news_is_filtered_by_language(visit, wire):
    wire.add(INQUIRY | {"language": "de"})
    page = visit(f"{wire.path}/new")
    page.get_by_role("combobox", name="Language").select_option("German")
    expect(news(page).locator(".title")).to_have_text([INQUIRY["title"]])


def test_news_comes_in_at_the_top(visit, wire):
    page = visit(f"{wire.path}/new?q=skerrow", bypass_csp=True)
    expect(news(page)).to_have_count(4)
    page.wait_for_function("name => `samestory-looked-${name}` in localStorage", arg=wire.name)
    wire.add(INQUIRY, {"id": "s", "story": "s", "title": "Storm Orla cuts power to 900 homes"})
    expect(news(page).first).to_contain_text(re.compile("Inquiry opens.*new"))
    expect(news(page)).to_have_count(5)
