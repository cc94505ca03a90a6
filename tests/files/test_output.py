import json
import os
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from samestory.errors import InputError
from samestory.files import write_atomically, write_rows
from tests.servers import run_cli


def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "out.jsonl"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), write_atomically(path) as stream:
        stream.write("half")
        raise KeyboardInterrupt
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "old")]


def test_a_replaced_file_keeps_its_mode_and_its_links(tmp_path):
    target, link = tmp_path / "out.jsonl", tmp_path / "latest"
    target.touch(mode=0o600)
    link.symlink_to(target)
    with write_atomically(link) as stream:
        stream.write("new")
    assert (target.read_text(), target.stat().st_mode & 0o777, link.is_symlink()) == ("new", 0o600, True)


def test_a_pipe_is_written_to(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        with write_atomically(pipe) as stream:
            stream.write("through")
        assert reader.read() == "through"


def test_a_lone_surrogate_survives_as_json(tmp_path):
    with write_atomically(tmp_path / "out.json") as stream:
        json.dump("é\ud83d", stream, ensure_ascii=False)
    assert json.loads((tmp_path / "out.json").read_bytes()) == "é\ud83d"


@pytest.mark.parametrize("name", ["absent/out.jsonl", "."])
def test_an_unwritable_path_fails_before_the_work(tmp_path, name):
    with pytest.raises(InputError, match="cannot write"), write_atomically(tmp_path / name):
        pytest.fail("the block ran")


def refusal(out, *inputs):
    with pytest.raises(InputError) as caught, write_rows(out, inputs=inputs):
        pytest.fail("the work began")
    return caught.value.detail


@pytest.fixture
def kept(tmp_path):
    (tmp_path / "in/deep").mkdir(parents=True)
    (path := tmp_path / "in/deep/b.csv").write_text("title\nFerry runs aground\n")
    yield path
    assert path.read_text() == "title\nFerry runs aground\n"


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_what_the_run_reads_is_not_replaced_under_any_name(tmp_path, kept, link):
    link(kept, other := tmp_path / "other.csv")
    (tmp_path / "links").mkdir()
    link(kept, tmp_path / "links/b.csv")
    for out in (kept, other):
        for given in (kept, other, tmp_path / "in", tmp_path / "links"):
            assert "this run reads" in refusal(out, tmp_path / "absent.csv", given)


def test_the_file_behind_standard_input_is_not_replaced(kept):
    before = os.dup(0)
    try:
        with kept.open() as stream:
            os.dup2(stream.fileno(), 0)
            assert "this run reads" in refusal(kept, Path("-"))
    finally:
        os.dup2(before, 0)
        os.close(before)


def test_standard_output_by_its_name_is_added_to_and_not_replaced(capfd):
    print("earlier", flush=True)
    with write_rows(Path("/dev/stdout")) as write:
        write({"id": 1})
    assert capfd.readouterr().out == 'earlier\n{"id": 1}\n'


@pytest.mark.parametrize("name", ["x.db", "news", "news.jsonl"])
def test_no_file_of_any_database_is_replaced(tmp_path, name):
    with closing(sqlite3.connect(tmp_path / name)) as database:
        database.executescript("pragma journal_mode=wal; create table t (a)")
        for end in ("", "-wal", "-shm", "-journal"):
            (link := tmp_path / f"link{end}.csv").symlink_to(tmp_path / f"{name}{end}")
            assert "SQLite database" in refusal(tmp_path / f"{name}{end}")
            assert "SQLite database" in refusal(link)


def test_a_workbook_is_not_replaced_whatever_its_name(tmp_path):
    with zipfile.ZipFile(tmp_path / "book.csv", "w") as book:
        book.writestr("xl/workbook.xml", "")
    assert "Office file" in refusal(tmp_path / "book.csv")


@pytest.mark.parametrize("name", ["x.xml", "x.xlsx", "x.db", "x.csv.zip", "x.xml.gz"])
def test_a_suffix_that_is_not_written_is_refused(tmp_path, name):
    assert ".jsonl" in refusal(tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_no_rows_do_not_empty_a_file(kept):
    with pytest.raises(InputError, match="left as it was"), write_rows(kept, ["title"]):
        pass


def test_the_commands_refuse_before_any_work(tmp_path, kept):
    assert "this run reads" in run_cli("dedup", tmp_path / "in", "--out", kept).stderr
    with closing(sqlite3.connect(file := tmp_path / "x.db")) as database:
        database.execute("create table t (a)")
    before = file.read_bytes()
    assert "SQLite database" in run_cli("export", "c", "--database", file, "--out", file).stderr
    assert file.read_bytes() == before
