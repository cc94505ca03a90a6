import gzip
import json
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samestory.errors import InputError
from samestory.files import read_articles, read_records, read_text
from samestory.text.content import content_of

FORMS = Path(__file__).parent / "forms"
ARTICLES = [
    (
        "1",
        "Café fire in Aldwick",
        "“No one was hurt,” said chief Imber; damage is put at €40,000.",
        "2025-03-25",
    ),
    ("2", "Ferry aground", 'The "Maren Isle" hit rocks.\nAll 214 aboard are safe.', "2025-04-02"),
    ("3", "1984", "Zoë’s play opens – and sells out.", "2025-04-03"),
]


@pytest.fixture
def read(tmp_path):
    def read(content, name="articles.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_records(tmp_path / name))

    return read


@pytest.mark.parametrize("path", sorted(FORMS.iterdir()), ids=lambda path: path.name)
def test_every_saved_form_gives_the_same_articles(path):
    with read_articles([path]) as reading:
        records = list(reading)
    articles = [row.article_or_raise() for row in records]
    assert [
        (a.id, content_of(a).title, content_of(a).text, a.published.isoformat()) for a in articles
    ] == ARTICLES
    assert json.loads(json.dumps([record.fields for record in records])) == [r.fields for r in records]


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("clean.csv", [2, 3, 5]),
        ("crlf.csv", [2, 3, 5]),
        ("title-above-header.csv", [5, 6, 8]),
        ("markdown-fence.csv", [3, 4, 6]),
        ("clean.jsonl", [1, 2, 3]),
        ("array.json", [2, 8, 14]),
        ("json-feed.json", [5, 11, 17]),
        ("rss.xml", [3, 4, 6]),
        ("workbook.xlsx", [4, 5, 6]),
    ],
)
def test_records_know_their_line(name, lines):
    assert [record.line for record in read_records(FORMS / name)] == lines


def test_records_keep_the_users_columns(read):
    (record,) = read("Title,Desk,Desk,\nFire,007,metro,x\n")
    assert record.fields == {"Title": "Fire", "Desk": "007", "Desk (column 3)": "metro", "column 4": "x"}


def test_a_very_long_cell_is_whole(read):
    assert read(f"id,text\n1,{'word ' * 80_000}end\n")[0].fields["text"] == "word " * 80_000 + "end"


def test_faulty_csv_rows_cost_only_themselves(read):
    records = read('id,text\n1,"never closed\n2,fine\n3,one, two\n4,"also, fine"\n')
    assert [(record.line, bool(record.error)) for record in records] == [
        (2, True),
        (3, False),
        (4, True),
        (5, False),
    ]
    assert "3 cells and the header has 2" in records[2].error


def test_quotes_in_unquoted_tsv_are_text(read):
    records = read('id\ttext\n1\t"No," she said\n2\t"Never closed\n3\tsix foot 2"\n')
    assert [record.fields["text"] for record in records] == ['"No," she said', '"Never closed', 'six foot 2"']


def test_faulty_json_lines_cost_only_themselves(read):
    lines = ['{"text": "cut', '{"text": "a", "score": NaN}', "7", "[" * 100_000, '"bare text"']
    records = read("\n".join(lines), "feed.jsonl")
    assert [record.line for record in records if record.error] == [1, 3, 4]
    assert [r.fields for r in records if not r.error] == [{"text": "a", "score": None}, {"text": "bare text"}]


def test_an_article_with_a_list_of_its_own_is_not_a_page(read):
    article = {"title": "Fire", "text": "A fire.", "items": [{"title": "Related"}]}
    assert [record.fields for record in read(json.dumps(article), "one.json")] == [article]


@pytest.mark.parametrize(
    "wrap",
    [
        lambda items: {"data": {"articles": items}},
        lambda items: [{"items": items}],
        lambda items: {"news": items},
    ],
)
def test_pages_are_unwrapped(read, wrap):
    items = [{"title": "One"}, {"title": "Two"}]
    assert [record.fields for record in read(json.dumps(wrap(items)), "page.json")] == items


def test_a_feed_that_was_cut_short_is_reported(read, caplog):
    records = read("<rss><channel><item><title>One</title></item>\n<item><title>Tw", "feed.xml")
    assert records[0].fields["title"] == "One"
    assert "line 2: the XML is malformed" in caplog.text


def test_what_is_left_unread_is_reported(caplog):
    list(read_records(FORMS / "workbook.xlsx"))
    assert "the sheet `Articles`, not `Notes`" in caplog.text
    assert "the header is on line 3" in caplog.text


def test_a_merged_cell_belongs_to_each_of_its_rows(tmp_path):
    workbook = openpyxl.Workbook()
    for row in (["title", "event"], ["One", "flood"], ["Two"]):
        workbook.active.append(row)
    workbook.active.merge_cells("B2:B3")
    workbook.save(tmp_path / "merged.xlsx")
    assert [record.fields["event"] for record in read_records(tmp_path / "merged.xlsx")] == ["flood"] * 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("1,Fire in Aldwick\n2,Ferry aground\n", "line 1 should be a header"),
        ("Report\nKop;Stuk\nFog;Ships wait\n", "line 2 .* has `Kop`, `Stuk`.*--column title=NAME"),
        ("text,Text\na,b\n", "line 1: two columns are named `Text`"),
        ('[\n{"text": "a"},\n{"text": }\n]', "line 3: not valid JSON"),
        ("[" * 100_000, "nested too deeply"),
        ("<html><body>Not found</body></html>", "not an RSS or Atom feed"),
        (gzip.compress(b"text\na\n", mtime=0)[:-6], "incomplete gzip"),
        (b"PK\x03\x04 not a workbook", "not a readable xlsx"),
        (b"\xd0\xcf\x11\xe0 old", "old or password-protected"),
        ("<urlset><url><loc>https://post.example/1</loc></url></urlset>", "no titles"),
        ("\n<urlset>\n<url></urlset>", "line 3: the sitemap is not well-formed"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_faulty_file_names_its_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_a_missing_file_names_its_cause(tmp_path):
    with pytest.raises(InputError, match=r"cannot read .*absent\.txt: No such file"):
        read_text(tmp_path / "absent.txt")


def test_an_empty_file_has_no_records_and_says_so(read, caplog):
    assert read("") == []
    assert "is empty" in caplog.text


@settings(deadline=None, max_examples=200)
@given(
    start=st.sampled_from(["", "id,text\n", "id\ttext\n", '{"items": [', '[{"text": "a"}', "<rss><item>"]),
    rest=st.text('ab1,;\t\n\r"{}[]:<>/& \0é', max_size=40),
)
def test_any_content_gives_records_or_an_input_error(tmp_path_factory, start, rest):
    path = tmp_path_factory.getbasetemp() / "anything"
    path.write_text(start + rest, encoding="utf-8")
    try:
        lines = [record.line for record in read_records(path)]
    except InputError as error:
        assert "\n" not in error.detail
    else:
        assert lines == sorted(lines)


def test_importing_the_reader_loads_no_format_library():
    code = "import sys, samestory.files; print({'feedparser', 'openpyxl', 'pyarrow'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
