import json
import re

import pytest
from playwright.sync_api import expect

from tests.servers import ROOT, run_cli
from tests.web.browsing import (
    FERRY,
    FOREIGN,
    button,
    download,
    headlines,
    open_tab,
    region,
    sizes,
    stories,
    top_of,
    unfold,
    upload,
)
from tests.web.wire import WIRE, rows_of

FORMS = ROOT / "tests" / "files" / "forms"
# Blanks as databases write them, dates in an open order, a repeated id, formulas and rows that fail.
MESSY = f"""id,title,text,date,story,match
1,{FERRY},NULL,3/10/2014,old,=1+1
1,{FERRY},NaN,3/14/2014,,
2,Rovers win the Coastal Cup,NULL,3/10/2014,,
4,?!,NULL,,,kept
5,"=Voltique recalls 86,000 ""Glide"" scooters",NaN,NULL,,
6,Café fire in Aldwick,NULL,3/11/2014,,
""" + "".join(f'{row["id"]},"{row["title"]}",NULL,5/5/2025,,\n' for row in rows_of(WIRE.read_text()))
WITHOUT_IDS = f'{{"title": "?"}}\n{{"title": "{FERRY}", "n": 1234567890123456789}}\n{{"cut\n"{FERRY}"\n'


def summary(page):
    return page.get_by_role("heading", name=re.compile(r"\d stor(y|ies) in"))


def parsed(text, form):
    if form != "CSV":
        return list(map(json.loads, text.splitlines()))
    return [row | {"error": json.loads(row.get("error") or "null")} for row in rows_of(text)]


@pytest.mark.parametrize(
    ("name", "content", "out"),
    [
        ("messy.csv", MESSY, "CSV"),
        ("feed.jsonl", WITHOUT_IDS, "JSON Lines"),
    ],
    ids=["messy", "without ids"],
)
def test_the_download_is_what_the_command_writes(visit, tmp_path, monkeypatch, name, content, out):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_text(content)
    written = tmp_path / ("out.csv" if out == "CSV" else "out.jsonl")
    assert run_cli("dedup", name, "--out", written).returncode == 0
    page = visit()
    upload(page, name, content)

    saved, expected = (parsed(text, out) for text in (download(page, f"Download {out}"), written.read_text()))
    probabilities = [[float(row.pop("probability") or 0) for row in rows] for rows in (saved, expected)]
    assert saved == expected
    assert probabilities[0] == pytest.approx(probabilities[1], abs=1e-3)
    assert any(row["relation"] == "copy" for row in saved)


def test_an_article_opens_beside_its_match_and_the_way_back_loses_nothing(visit):
    page = visit("/#compare", viewport={"width": 1200, "height": 600})
    page.get_by_label("Text of article A").fill("Mine")
    open_tab(page, "Group a file")
    upload(page, "wire.csv", WIRE.read_bytes())
    rows = {row["id"]: row for row in rows_of(download(page, "Download CSV"))}
    row = next(
        row for row in reversed(rows.values()) if row["relation"] == "same_event" and row["id"][0] == "f"
    )
    unfold(page)
    member = headlines(page).filter(has_text=row["title"])
    member.scroll_into_view_if_needed()
    top = top_of(member)
    member.click()
    expect(region(page, "Its match, highlighted")).to_have_text(rows[row["match"]]["title"])
    expect(region(page, "This article, highlighted").locator("mark.shared").first).to_be_visible()
    shown = int(page.locator(".reason strong").inner_text().strip(">%"))
    assert shown == pytest.approx(100 * float(row["probability"]), abs=1)
    page.go_back()
    expect(member).to_be_focused()
    assert top_of(member) == top
    page.go_forward()
    page.reload()
    expect(region(page, "Its match, highlighted")).to_have_text(rows[row["match"]]["title"])
    button(page, "Close").click()
    open_tab(page, "Compare two")
    expect(page.get_by_label("Text of article A")).to_have_value("Mine")


def test_a_search_shows_its_match_even_among_folded_copies(visit):
    page = visit()
    rows = [f"{FERRY},Outlet {number},n{number}" for number in range(39)] + [f"{FERRY}.,Outlet 39,n39"]
    upload(page, "a.csv", "\n".join(["title,source,id", *rows, "Rovers win the Coastal Cup,Sport Line,c"]))
    expect(headlines(page)).to_have_count(1)
    expect(page.locator("details.notice li")).to_have_text(
        [re.compile("no text of its own.*41 rows: lines 2, 3")]
    )
    page.get_by_role("searchbox", name="Search").fill("n39")
    found = page.locator(".member.found")
    expect(found).to_be_visible()
    expect(found).to_contain_text(re.compile(f"Outlet 39.*copy of “.{FERRY}"))
    button(page, "39 repeats").click()
    button(page, "Show more (19 left)").click()
    expect(headlines(page)).to_have_count(40)


def test_columns_dates_and_the_threshold_can_be_chosen(visit):
    page = visit()
    upload(
        page,
        "a.csv",
        f"Kop,Date Posted,Desk\n{FERRY},01/02/2025,metro\nFerry aground in fog,01/02/2025,sport\n",
    )
    expect(page.get_by_role("alert")).to_contain_text("01/02/2025")
    page.get_by_role("combobox", name="Order of dates").select_option("Day first")
    expect(page.get_by_role("alert")).to_contain_text("which column of a.csv has the headline")
    page.get_by_role("combobox", name="Headline").select_option("Kop")
    expect(stories(page).first).to_contain_text("1 Feb 2025")
    expect(page.locator(".columns-taken summary")).to_contain_text(
        "headline from “Kop”, date from “Date Posted”; not read: “Desk”"
    )
    for threshold, expected in (("100", ["1 article:"] * 2), ("0", ["2 articles:"])):
        page.get_by_role("spinbutton", name="Threshold").fill(threshold)
        page.keyboard.press("Tab")
        expect(sizes(page)).to_have_text(expected)


def test_failed_rows_are_named_and_an_article_stays_text(visit):
    page = visit()
    good = {"title": "Fire &amp; smoke", "text": '<p>At <b>noon</b><img src="a.png"></p>', "source": "A & B"}
    upload(
        page,
        "feed.jsonl",
        f'{json.dumps(good | {"url": "javascript:void(0)"})}\n{{"cut\n\n{{"title": "?!"}}\n',
    )
    faults = page.locator(".notice", has_text="2 rows could not be used").get_by_role("listitem")
    expect(faults).to_contain_text(["Line 2: not valid JSON", "Line 4: the article needs"])
    expect(page.locator(".member > *")).to_have_text(["Fire & smoke", "At noon", "A & B"])
    assert page.locator(".member a:not([href^='#']), .member img").count() == 0


def test_an_unusable_file_names_its_cause_and_leaves_the_last_result(visit):
    page = visit()
    upload(page, "feed.xlsx", (FORMS / "workbook.xlsx").read_bytes())
    expect(stories(page)).to_have_count(3)
    for content, cause in [
        (b"%PDF-1.4", "is a PDF"),
        ("", "no articles"),
        (b"\x1f\x8b cut", "incomplete gzip"),
        ("title\n" + "Fire\n" * 5001, "5,?000"),
    ]:
        upload(page, "file", content)
        expect(page.get_by_role("alert")).to_contain_text(re.compile(cause))
    expect(stories(page)).to_have_count(3)


def test_a_file_is_forgotten_however_often_it_was_grouped(visit):
    page = visit()
    upload(page, "wire.csv", WIRE.read_bytes())
    expect(summary(page)).to_be_visible()
    first = page.url
    page.get_by_role("spinbutton", name="Threshold").fill("100")
    with page.expect_response("**/dedup"):
        page.keyboard.press("Tab")
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    addresses = {first, page.url}
    button(page, "Forget").click()
    expect(summary(page)).to_be_hidden()
    for address in addresses:
        page.goto(address)
        page.reload()
        expect(page.get_by_role("alert")).to_contain_text("does not have that file")


def test_unknown_headers_lead_to_the_chooser_with_samples(visit):
    page = visit()
    upload(page, "a.csv", f"Kop;Wie\n{FERRY};Kustbode\nRovers winnen de beker;Sportblad\n")
    expect(page.get_by_role("alert")).to_contain_text("Choose below which column of a.csv has the headline")
    expect(page.locator(".samples > *")).to_have_text(
        ["Kop", f"{FERRY} · Rovers winnen de beker", "Wie", "Kustbode · Sportblad"]
    )
    page.get_by_role("combobox", name="Headline").select_option("Kop")
    expect(stories(page)).to_have_count(2)


def test_the_download_follows_the_list_and_keeps_the_files_ids(visit):
    page = visit()
    upload(page, "a.csv", f"id,title\nx,{FERRY}\ny,{FERRY}\n,Rovers win the Coastal Cup\nz,?!\n")
    page.get_by_role("combobox", name="Articles").select_option("2 or more")
    expect(stories(page)).to_have_count(1)
    assert [(x["id"], x["copy_of"]) for x in rows_of(download(page, "Download CSV"))] == [
        ("x", ""),
        ("y", "x"),
    ]
    page.get_by_role("combobox", name="Articles").select_option("Any")
    page.get_by_role("searchbox", name="Search").fill("rover")
    expect(stories(page)).to_contain_text(["Rovers"])
    expect(stories(page)).to_have_count(1)
    assert [(x["representative"], x["found"]) for x in rows_of(download(page, "Download CSV"))] == [
        ("(row 3)", "true")
    ]


def test_the_model_is_the_servers_choice_and_world_is_offered_where_news_was_picked(visit):
    page = visit()
    with page.expect_request("**/dedup") as sent:
        upload(page, "a.csv", FOREIGN)
    assert "model" not in sent.value.post_data_json
    page.get_by_role("combobox", name="Model").select_option("news")
    button(page, "Use world").click(timeout=600_000)  # it may have to be fetched
    expect(page.get_by_text("by the model world")).to_be_visible(timeout=600_000)
    with page.expect_request("**/granular") as sent:
        headlines(page).first.click()
    assert sent.value.post_data_json["model"] == "world"
