import gzip
import io
import json
import tracemalloc
import zipfile
from datetime import datetime
from pathlib import Path

import feedparser
import openpyxl
import pytest
from openpyxl.styles import Font

from samestory.errors import InputError
from samestory.files import read_articles, write_rows
from samestory.files.source import Limits, Source
from samestory.records.article import Article
from samestory.text.content import content_of

TWO = [("A", "a"), ("B", "b")]


def rows_of(content, *limits, **options):
    content = content.encode() if isinstance(content, str) else content
    with read_articles([Source("file", content, *limits)], **options) as reading:
        return list(reading)


def texts_of(content, **options):
    contents = (row.article and content_of(row.article) for row in rows_of(content, **options))
    return [each and (each.title, each.text) for each in contents]


def feed(*titles):
    items = "".join(f"<item><title>{title}</title></item>" for title in titles)
    return f"<rss><channel><title>Post</title><language>en-GB</language>{items}</channel></rss>"


@pytest.mark.parametrize(
    "value",
    [
        {"title": ["A", "B"], "text": ["a", "b"]},
        {"title": ["A", "B"], "text": ["a", "b"], "source": "Post"},
        {"title": {"0": "A", "1": "B"}, "text": {"0": "a", "1": "b"}},
        {"0": {"title": "A", "text": "a"}, "1": {"title": "B", "text": "b"}},
        {"columns": ["title", "text"], "index": [0, 1], "data": [["A", "a"], ["B", "b"]]},
        {"hits": {"hits": [{"_source": {"title": title, "text": text}} for title, text in TWO]}},
        {"response": {"results": [{"webTitle": title, "fields": {"body": text}} for title, text in TWO]}},
        {"language": "en", "metadata": {}, "news": [{"title": title, "text": text} for title, text in TWO]},
    ],
    ids=range(8),
)
def test_json_tables_and_pages(value):
    assert texts_of(json.dumps(value)) == texts_of(json.dumps(value, indent=1)) == TWO


def test_one_article_may_have_lists_and_objects():
    assert texts_of('{"title": "A", "text": ["a", "b"]}') == [("A", "a\nb")]
    assert texts_of('{"title": {"rendered": "A"}, "content": {"rendered": "a"}}') == [("A", "a")]
    with pytest.raises(InputError, match="differ in length"):
        rows_of('{"title": ["A", "B"], "text": ["a"]}')


def test_a_databases_own_id_yields():
    records = [{"_id": {"$oid": "f0"}, "id": 7, "title": "A"}, {"_id": {"$oid": "f1"}, "title": "B"}]
    assert [row.article.id for row in rows_of(json.dumps(records))] == ["7", "f1"]
    assert rows_of("_id,id,title\nf0,7,A\n")[0].article.id == "7"


@pytest.mark.parametrize(
    "second", ["text,title\nb,B\n", "\ufeffBody,ID,Headline\nb,2,B\n", "text;title\nb;B\n"], ids=range(3)
)
def test_each_of_two_joined_files_has_its_own_header(second):
    assert texts_of(f"title,text\nA,a\n{second}") == TWO


@pytest.mark.parametrize(
    ("content", "titles"),
    [
        ('id,title\n1,"Never closed\n2,Fog\n3,Six foot 2"\n', [None, "Fog", 'Six foot 2"']),
        ('id,title,text\n1,"Open,a\n2,Fog,"b, c"\n3,Rain,d\n', [None, "Fog", "Rain"]),
        ('id,title,text\n1,"Open,a\n2,Fog,b\n3,Rain,12"\n', [None, "Fog", "Rain"]),
        ('title\n"Open\nFog\nSix foot 2"\n', [None, "Fog", 'Six foot 2"']),
        ('title,text\nFog,"One\nTwo, three\nFour, five"\nRain,"One\nIt cost 1,000"\n', ["Fog", "Rain"]),
    ],
    ids=range(5),
)
def test_a_stray_quote_costs_one_row(content, titles):
    assert [each and each[0] for each in texts_of(content)] == titles


def test_a_feeds_ampersands_are_read_as_a_browser_would(caplog):
    titles = {
        "Panda &#55357;&#56380; &#xD83D;&#xDC3C;": "Panda 🐼 🐼",
        "Half &#55357; &#0; &#99999999; gone": "Half gone",
        "AT&T and R&D; more & more": "AT&T and R&D; more & more",
        "Caf&eacute;&nbsp;&amp; it&#146;s": "Café & it’s",
        "<![CDATA[AT&T]]>": "AT&T",
    }
    assert [title for title, _ in texts_of(feed(*titles))] == list(titles.values())
    assert not caplog.text


def test_an_entry_has_its_feeds_name_and_language():
    (row,) = rows_of(feed("Fog"))
    assert (row.article.source, row.article.language) == ("Post", "en")


CAPTION = (
    '<media:content url="a.jpg"><media:description type="plain">A harbour</media:description></media:content>'
)
DESCRIPTION = "<description>Ships wait.</description>"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (CAPTION + DESCRIPTION, "Ships wait."),
        (DESCRIPTION + CAPTION, "Ships wait."),
        (CAPTION, "A harbour"),
    ],
    ids=["before", "after", "alone"],
)
def test_a_caption_is_the_text_only_where_there_is_no_other(body, text):
    xml = f'<rss xmlns:media="http://search.yahoo.com/mrss/"><item><title>Fog</title>{body}</item></rss>'
    assert texts_of(xml) == [("Fog", text)]
    assert content_of(Article.from_record(dict(feedparser.parse(xml).entries[0]))).text == text


def test_a_strict_open_xml_workbook_is_read():
    workbook, saved, strict = openpyxl.Workbook(iso_dates=True), io.BytesIO(), io.BytesIO()
    for row in (("title", "date"), ("Fog", datetime(2026, 3, 3, 10))):
        workbook.active.append(row)
    workbook.save(saved)
    with zipfile.ZipFile(saved) as parts, zipfile.ZipFile(strict, "w") as archive:
        for name in parts.namelist():
            xml = parts.read(name).replace(b"<workbook ", b'<workbook conformance="strict" ')
            for kind in (b"spreadsheetml", b"officeDocument", b"drawingml"):
                xml = xml.replace(
                    b"schemas.openxmlformats.org/%b/2006" % kind, b"purl.oclc.org/ooxml/" + kind
                )
            archive.writestr(name, xml)
    (row,) = rows_of(strict.getvalue())
    assert row.fields == {"title": "Fog", "date": "2026-03-03T10:00:00"}


def test_sheets_that_continue_the_table_are_read_too(caplog):
    workbook, saved = openpyxl.Workbook(), io.BytesIO()
    sheets = {
        "May": [("title", "text"), TWO[0]],
        "Totals": [("source", "count"), ("Post", 2)],
        "June": [("Text", "Title", "Desk"), ("b", "B")],
    }
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(saved)
    assert texts_of(saved.getvalue()) == TWO
    assert "the sheets `May`, `June`, not `Totals`" in caplog.text


def test_a_formatted_cell_far_away_costs_nothing():
    workbook, saved = openpyxl.Workbook(), io.BytesIO()
    for row in (("title", "text"), *TWO):
        workbook.active.append(row)
    workbook.active["XFD1048576"].font = Font(bold=True)
    workbook.active.merged_cells.add("E5:XFC1048575")
    workbook.save(saved)
    assert texts_of(saved.getvalue()) == TWO


@pytest.mark.parametrize("start", ["title\n", '{"text": "', '{"a": 1}\n{"a": 1}\n"', "<rss>", "[[", ""])
def test_an_endless_line_is_refused_at_a_limit(start):
    content = gzip.compress(start.encode() + (b"[]," if start == "[[" else b"aaa") * 2_000_000)
    with pytest.raises(InputError, match="over the limit of 100,000"):
        rows_of(content, Limits(100_000, 100_000))


def test_a_workbook_is_measured_before_it_is_unpacked():
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", "a" * 200_000)
    with pytest.raises(InputError, match="over the limit of 100,000 bytes"):
        rows_of(saved.getvalue(), Limits(unpacked_bytes=100_000))


@pytest.mark.parametrize("name", ["a.jsonl.gz", "a.csv", "a.parquet", "array.json"])
def test_a_file_is_not_held_in_memory(tmp_path, name):
    record, count = {"title": "Fog", "text": "Ships wait. " * 4000}, 1000
    if name == "array.json":
        (tmp_path / name).write_text(json.dumps([record] * count))
    else:
        with write_rows(tmp_path / name) as write:
            for _ in range(count):
                write(record)
    with read_articles([tmp_path / name]) as reading:
        next(iter(reading))  # loads the tables that any first file needs
    tracemalloc.start()
    try:
        with read_articles([tmp_path / name]) as reading:
            assert sum(row.article is not None for row in reading) == count
        assert tracemalloc.get_traced_memory()[1] < count * len(record["text"]) / 2
    finally:
        tracemalloc.stop()


def test_folders_and_standard_input(tmp_path, monkeypatch, caplog):
    (tmp_path / "inner").mkdir()
    for name, text in {
        "a.csv": "title\nA",
        "inner/b.json": '{"title": "B"}',
        "n.csv": "x\n1",
        "c.png": "",
    }.items():
        (tmp_path / name).write_text(text)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"title,date\nC,1/2/2025\nD,13/2/2025")))
    with read_articles([tmp_path, Path("-")]) as reading:
        rows = list(reading)
    assert [row.fields["title"] for row in rows] == list("ABCD")
    assert (rows[2].file, rows[2].article.published.isoformat()) == ("standard input", "2025-02-01")
    assert "not reading c.png" in caplog.text and "n.csv: no row names a known column" in caplog.text
