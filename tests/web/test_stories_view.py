import json
import os
import re
import subprocess
from pathlib import Path

from playwright.sync_api import expect

from tests.servers import ROOT

FORMS = ROOT / "tests" / "files" / "forms"
FEED = ROOT / "examples" / "feed.jsonl"


def upload(page, name, content):
    buffer = content if isinstance(content, bytes) else content.encode()
    page.locator("#file").set_input_files({"name": name, "mimeType": "text/plain", "buffer": buffer})


def download(page, button):
    with page.expect_download() as saved:
        page.get_by_role("button", name=button).click()
    return Path(saved.value.path())


def test_the_sample_feed_shows_stories_that_lead_to_a_comparison(visit):
    page = visit(viewport={"width": 360, "height": 740}, is_mobile=True)
    page.get_by_role("link", name="Group a file").click()
    page.get_by_role("button", name="Try a fictional feed").click()
    expect(page.get_by_role("heading", level=3)).to_contain_text("7 stories in 12 articles")
    assert page.evaluate("() => document.documentElement.scrollWidth") == 360
    page.get_by_label("Find a story").fill("skerrow FOG")
    expect(page.locator(".story .size")).to_have_text(["3"])
    page.locator(".members li", has_text="copy of").get_by_role("button").click()
    expect(page.get_by_role("status")).to_contain_text("A copy.")


def test_the_page_reads_the_forms_that_the_command_line_reads(visit):
    page = visit("/#stories")
    for path in (FORMS / name for name in ("workbook.xlsx", "gzipped.csv.gz", "rss-utf-16.xml")):
        with page.expect_request("**/dedup") as sent:
            upload(page, path.name, path.read_bytes())
        assert [(article["title"], article["text"]) for article in sent.value.post_data_json["articles"]] == [
            ("Café fire in Aldwick", "“No one was hurt,” said chief Imber; damage is put at €40,000."),
            ("Ferry aground", 'The "Maren Isle" hit rocks.\nAll 214 aboard are safe.'),
            ("1984", "Zoë’s play opens – and sells out."),
        ], path.name


def test_unusable_records_are_named_and_markup_is_never_rendered(visit):
    page = visit("/#stories")
    good = {"id": "<i>1</i>", "title": "Fire &amp; smoke", "text": '<p>At <b>noon</b><img src="a.png"></p>'}
    upload(page, "feed.jsonl", f'{json.dumps(good)}\n{{"cut\n\n{{"title": "?!"}}\n')
    faults = page.locator(".notice", has_text="2 records could not be used").get_by_role("listitem")
    expect(faults).to_contain_text(["Line 2: not valid JSON", "Line 4: the article needs"])
    expect(page.locator(".story :is(h4, p)")).to_have_text(["Fire & smoke", "At noon", "<i>1</i>"])


def test_an_unusable_file_names_its_cause(visit):
    page = visit("/#stories")
    for content, cause in [
        (b"%PDF-1.4", "is a PDF"),
        ("", "no articles"),
        ("1,Fire\n", "should be a header"),
        ('[\n  {"text": ', "not valid JSON"),
        ("<html>Not found", "not an RSS or Atom feed"),
        (b"\x1f\x8b cut", "incomplete gzip"),
        ("title\n" + "Fire\n" * 5001, "5,?000"),
    ]:
        upload(page, "file", content)
        expect(page.get_by_role("alert")).to_contain_text(re.compile(cause))


def test_columns_are_named_and_an_open_order_of_dates_is_asked_for(visit):
    page = visit("/#stories")
    upload(page, "a.csv", "Headline,Date Posted,Desk\nFerry runs aground,01/02/2025,metro\n")
    expect(page.get_by_role("alert")).to_contain_text("01/02/2025")
    page.get_by_label("Order of dates").select_option("day first")
    expect(page.locator(".story .about")).to_contain_text("2025-02-01")
    expect(page.locator(".notice", has_text="Which column").locator("li")).to_have_text(
        ["not read: “Desk”", "title: “Headline”", "published: “Date Posted”"]
    )


def test_the_saved_stories_agree_with_the_curl_command(visit, tmp_path):
    page = visit("/#stories")
    page.locator("#file").set_input_files(FEED)
    saved = [json.loads(line) for line in download(page, "Save as JSON Lines").read_text().splitlines()]
    page.get_by_text("The same with curl").click()
    (tmp_path / "request.json").write_bytes(download(page, "Save request.json").read_bytes())
    command = page.get_by_role("region", name="the request").inner_text()
    environment = os.environ | {"no_proxy": "127.0.0.1"}
    reply = json.loads(subprocess.check_output(["sh", "-c", command], cwd=tmp_path, env=environment))
    records = [json.loads(line) for line in FEED.read_text().splitlines()]
    assert [
        {name: row[name] for name in record} for row, record in zip(saved, records, strict=True)
    ] == records
    assert {frozenset(map(int, story["articles"])) for story in reply["stories"]} == {
        frozenset(index for index, other in enumerate(saved) if other["story"] == row["story"])
        for row in saved
    }


def test_a_dropped_file_opens_its_view_and_a_long_story_unfolds(visit):
    page = visit()
    content = "title\n" + "Ferry runs aground off Skerrow Point with 214 aboard\n" * 30
    transfer = page.evaluate_handle(
        "text => { const drag = new DataTransfer(); drag.items.add(new File([text], 'a')); return drag; }",
        content,
    )
    page.dispatch_event("main", "drop", {"dataTransfer": transfer})
    expect(page.locator(".members li")).to_have_count(4)
    page.get_by_role("button", name="Show more (25 left)").click()
    expect(page.locator(".members li")).to_have_count(29)
    expect(page.locator(".members li").nth(4)).to_be_focused()
