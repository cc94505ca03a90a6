import csv
import gzip
import json

import pytest
from typer.testing import CliRunner

from samestory.cli.main import build_cli
from samestory.errors import InputError
from samestory.scoring.engine import Engine
from tests.calls import stories_of
from tests.news import FEED, FERRY, STORIES, STRIKE
from tests.servers import run_cli


@pytest.fixture
def dedup(engine, monkeypatch):
    """The command in this process, on the engine that is already loaded."""
    monkeypatch.setattr(Engine, "for_stories", lambda settings: engine)
    monkeypatch.setattr(Engine, "close", lambda self: None)
    return lambda *args: CliRunner().invoke(
        build_cli("dedup"), ["dedup", *map(str, args)], catch_exceptions=False
    )


def json_lines(path, records):
    path.write_text("".join(f"{each if isinstance(each, str) else json.dumps(each)}\n" for each in records))
    return path


def parsed(output):
    return [json.loads(line) for line in output.splitlines()]


def test_every_row_comes_out_and_unusable_ones_are_named(tmp_path):
    rows = [each | {"desk": ["é", 1]} for each in FEED] + ['{"id": "cut', {"id": "blank", "title": "?"}]
    done = run_cli("dedup", json_lines(tmp_path / "in.jsonl", rows), "--out", tmp_path / "out.jsonl")
    assert (done.returncode, done.stdout) == (0, "")
    assert "line 7:" in done.stderr and "line 8:" in done.stderr
    *grouped, cut, blank = parsed((tmp_path / "out.jsonl").read_text())
    assert all(out.items() >= row.items() for out, row in zip(grouped, rows, strict=False))
    assert stories_of(grouped) == STORIES
    assert sorted(each["relation"] for each in grouped) == ["copy", *["new"] * 3, *["same_event"] * 2]
    assert all((each["relation"] == "new") == (each["representative"] == each["id"]) for each in grouped)
    assert (cut["error"]["line"], blank["id"], blank["story"]) == (7, "blank", None)


def test_csv_json_and_gzipped_rss_give_the_same_stories(dedup, tmp_path):
    with (tmp_path / "a.csv").open("w", newline="") as stream:
        csv.writer(stream).writerows([("id", "title", "text"), *(each.values() for each in FEED)])
    (tmp_path / "a.json").write_text(json.dumps({"articles": FEED}))
    item = "<item><guid>{id}</guid><title>{title}</title><description>{text}</description></item>"
    rss = f'<rss version="2.0"><channel>{"".join(item.format(**each) for each in FEED)}</channel></rss>'
    (tmp_path / "a.xml.gz").write_bytes(gzip.compress(rss.encode()))
    for name in ("a.csv", "a.json", "a.xml.gz"):
        assert stories_of(parsed(dedup(tmp_path / name).stdout)) == STORIES


def test_repeated_and_missing_ids_are_still_grouped(dedup, tmp_path):
    rows = parsed(dedup(json_lines(tmp_path / "in.jsonl", [FERRY, FERRY, {"text": STRIKE["text"]}])).stdout)
    assert [(each["relation"], each["representative"]) for each in rows] == [
        ("new", "0"),
        ("copy", "0"),
        ("new", "2"),
    ]


def test_a_column_named_story_is_kept(dedup, tmp_path):
    (row,) = parsed(dedup(json_lines(tmp_path / "in.jsonl", [FERRY | {"story": "mine"}])).stdout)
    assert row["input_story"] == "mine" != row["story"]


def test_a_copy_names_its_original_and_the_users_match_column_is_kept(dedup, tmp_path):
    rows = [FERRY | {"match": "A v B", "error": "mine"}, FERRY | {"id": "reprint"}]
    first, copy = parsed(dedup(json_lines(tmp_path / "in.jsonl", rows)).stdout)
    assert (first["input_match"], first["match"], first["copy_of"]) == ("A v B", None, None)
    assert (first["input_error"], "error" in first) == ("mine", False)
    assert (copy["copy_of"], copy["match"], "input_match" in copy) == (FERRY["id"], FERRY["id"], False)
    assert copy["probability"] > 0.9


def test_a_folder_is_read_by_named_columns(dedup, tmp_path):
    json_lines(tmp_path / "a.jsonl", FEED[:3])
    json_lines(
        tmp_path / "b.jsonl", [{"Key": e["id"], "Kop": e["title"], "text": e["text"]} for e in FEED[3:]]
    )
    done = dedup(tmp_path, "--column", "title=kop", "--column", "id=Key", "--out", tmp_path / "out.csv")
    assert "title from `title` or `Kop`" in done.stderr
    with (tmp_path / "out.csv").open(newline="") as stream:
        assert (
            stories_of([row | {"id": row["id"] or row["Key"]} for row in csv.DictReader(stream)]) == STORIES
        )


def test_a_failed_run_leaves_the_old_output(dedup, tmp_path):
    out = json_lines(tmp_path / "out.jsonl", ["old"])
    with pytest.raises(InputError, match="no usable article"):
        dedup(json_lines(tmp_path / "in.jsonl", [{"title": "?"}]), "--out", out)
    assert out.read_text() == "old\n"
    assert sorted(each.name for each in tmp_path.iterdir()) == ["in.jsonl", "out.jsonl"]
