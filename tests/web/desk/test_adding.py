"""Every row of a file is stored, whatever its id, and the page tells what was."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.browsing import (
    button,
    developments,
    download,
    headlines,
    hold,
    link,
    open_tab,
    region,
    stories,
    upload,
)
from tests.web.wire import WIRE, rows_of, wire_articles

TITLES = [next(each["title"] for each in wire_articles() if each["story"] == story) for story in "fbrcpm"]


def table(header, rows):
    return "\n".join([header, *(",".join(f'"{cell}"' for cell in row) for row in rows)])


def add_file(page, content, outcome, replacing=False):
    link(page, "Add a file").first.click()
    upload(page, "rows.csv", content)
    if replacing:
        page.get_by_label("If another article has").select_option(label="The row replaces it")
    page.get_by_role("button", name="Add").filter(has_text="article").click()
    expect(region(page, "Adding a file")).to_contain_text(outcome)


def keep(page, name):
    button(page, "Keep as a collection").click()
    page.get_by_role("textbox", name="Name").fill(name)
    page.keyboard.press("Enter")


def test_a_collection_is_made_filled_and_deleted(visit, empty):
    page = visit("/#collections")
    page.get_by_role("textbox", name="Name").fill(empty.name)
    with page.expect_request(lambda request: request.method == "PUT") as sent:
        button(page, "Create a collection").click()
    assert sent.value.post_data_json == {}
    without_ids = re.sub(r"(?m)^\w+,|https\S+", "", WIRE.read_text()) + "?!,,,\n"
    for outcome in ("28 new", "28 already there"):
        add_file(page, without_ids, re.compile(f"{outcome}.*Line 30: the article needs"))
    rows = rows_of(download(page, "Download CSV", region(page, "Adding a file")))
    assert [row["status"] for row in rows] == ["unchanged"] * 28 + ["failed"]
    expect(stories(page).first).to_contain_text("Skerrow Point")
    open_tab(page, "Collections")
    page.get_by_role("textbox", name="Name").fill(empty.name)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("already")
    link(page, empty.name).click()
    open_tab(page, "Settings")
    button(page, "Delete this collection").click()
    page.get_by_label("Type its name").fill(empty.name)
    page.keyboard.press("Enter")
    expect(page.get_by_text(f"Deleted {empty.name}")).to_be_visible()
    with hold(page, empty.name):
        page.goto(page.url + f"/{empty.name}")
        expect(page.get_by_role("heading", name=empty.name)).to_have_text(empty.name)
        expect(page.locator("main")).not_to_contain_text("Skerrow")
    expect(page.get_by_role("alert")).to_contain_text("no collection")


def test_what_a_file_will_add_change_and_leave_is_shown_first(visit, empty):
    empty.add(*({"id": n, "title": title} for n, title in enumerate(TITLES[:3])))
    before = empty.stored()
    page = visit(f"{empty.path}/add")
    upload(
        page,
        "b.csv",
        table("id,title", [(0, TITLES[0]), (1, f"{TITLES[1]} today"), (2, TITLES[3]), (3, TITLES[4])]),
    )
    forecast = page.get_by_role("listitem").filter(has_text=re.compile(r"^\d+ will"))
    expect(forecast).to_contain_text(["2 will be added", "1 will change", "1 will be left"])
    expect(page.locator("details", has_text="get a new one")).to_contain_text(TITLES[3])
    page.get_by_label("If another article has").select_option(label="The row replaces it")
    expect(forecast).to_contain_text(["1 will be added", "2 will change", "1 will be left"])
    assert empty.stored() == before
    button(page, "Add 4 articles").click()
    expect(region(page, "Adding a file")).to_contain_text("1 new, 2 updated, 1 already there")


def test_stopping_gives_the_true_count_and_the_rest_can_follow(visit, empty):
    page = visit()
    upload(page, "rows.csv", table("id,title", [(n, f"Notice {n}") for n in range(230)]))
    with hold(page, "/articles$"):
        keep(page, empty.name)
        button(page, "Stop").click()
        expect(region(page, "Adding a file")).to_contain_text("is stopping")
    expect(region(page, "Adding a file")).to_contain_text(
        "200 new, 30 not added. The collection has only a part"
    )
    assert len(empty.stored()) == 200
    later = page.context.new_page()
    later.goto(page.url)
    expect(region(later, "Adding a file")).to_contain_text("did not finish: 200 of its 230 articles")
    button(page, "Add the rest").click()
    expect(region(page, "Adding a file")).to_contain_text("Added rows: 230 new.")


def test_stopping_without_an_answer_says_so(visit, empty):
    empty.call("PUT")
    page = visit(f"{empty.path}/add")
    upload(page, "rows.csv", table("title", [[title] for title in TITLES]))
    expect(page.get_by_text("6 will be added")).to_be_visible()
    page.route("**/articles", lambda route: route.abort())
    button(page, "Add 6 articles").click()
    button(page, "Stop").click()
    expect(region(page, "Adding a file")).to_contain_text("6 sent without an answer, and perhaps stored")


def test_a_dropped_file_is_kept_as_it_was_shown(visit, empty):
    # The fuller article comes later, which a collection by itself would not take for an original.
    content = (
        WIRE.read_text()
        + "w4,Fire destroys Corbin Paper warehouse in Aldwick on Monday,,2025-05-05T15:00Z,\n"
    )
    page = visit("/#compare")
    transfer = page.evaluate_handle(
        "text => { const drag = new DataTransfer(); drag.items.add(new File([text], 'a')); return drag; }",
        content,
    )
    page.dispatch_event("main", "drop", {"dataTransfer": transfer})
    expect(developments(page).first).to_be_visible()
    rows = rows_of(download(page, "Download CSV"))
    titles, leads = stories(page).locator(".title").all_inner_texts(), headlines(page).all_inner_texts()
    keep(page, empty.name)
    expect(region(page, "Adding a file")).to_contain_text("29 new")
    expect(headlines(page)).to_have_text(leads)
    assert sorted(card["title"] for card in empty.call("GET", "/stories")["items"]) == sorted(titles)
    names = ("story", "development", "relation", "copy_of", "match", "probability")
    assert {x["id"]: [str(x[name] or "") for name in names] for x in empty.stored()} == {
        row["id"]: [row[name] for name in names] for row in rows
    }


def test_a_second_file_with_the_same_ids_is_kept_unless_it_is_to_replace(visit, empty):
    empty.call("PUT")
    page = visit(empty.path)
    first, second = (table("id,title", enumerate(part, 1)) for part in (TITLES[:3], TITLES[3:]))
    add_file(page, first, "3 new")
    add_file(page, second, "Another article has this record's id")
    add_file(page, second, "3 already there")
    assert [each["title"] for each in empty.stored()] == TITLES
    add_file(page, "id,title\n1,Lisbon tram drivers call a strike", "1 updated", replacing=True)
    assert [each["title"] for each in empty.stored()] == ["Lisbon tram drivers call a strike", *TITLES[1:]]


def test_a_link_that_two_rows_share_across_requests_is_no_edit(visit, empty):
    empty.call("PUT")
    page = visit(empty.path)
    between = [(f"https://wire.example/{number}", f"Notice {number}") for number in range(199)]
    rows = [("https://wire.example/latest", TITLES[0]), *between, ("https://wire.example/latest", TITLES[1])]
    add_file(page, table("url,title", rows), "201 new")
    assert [each["title"] for each in empty.stored()] == [title for _, title in rows]


@pytest.mark.parametrize(("column", "value"), [("id", "1"), ("url", "https://wire.example/a"), ("desk", "x")])
def test_keeping_a_grouped_file_keeps_rows_that_repeat_an_id_a_link_or_a_text(visit, empty, column, value):
    titles = [*TITLES[:2], TITLES[0], f"{TITLES[0]} on Monday"]
    page = visit()
    upload(page, "rows.csv", table(f"{column},title", [(value, title) for title in titles]))
    keep(page, empty.name)
    expect(region(page, "Adding a file")).to_contain_text("4 new")
    assert sorted(each["title"] for each in empty.stored()) == sorted(titles)
