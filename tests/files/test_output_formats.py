import csv

import pytest

from samestory.files import read_articles, write_rows

EXPORTED = {
    "id": "null",
    "title": "=1+1",
    "text": ' "No," she said.\n\'-5, or &amp; <b>',
    "published": "2026-03-03T10:00:00+00:00",
    "url": None,
    "source": "None",
    "language": "en",
    "metadata": {"desk": ["é", 1, None], "big": 2**70},
    "story": "0012",
    "manual": True,
    "relation": "copy",
    "copy_of": "-",
    "match": "7",
    "probability": 0.25,
    "arrived": "2026-03-03T11:00:00+00:00",
    "updated": None,
    "corrections": [{"id": 1, "note": "@desk"}],
}
ROWS = [EXPORTED, EXPORTED | {"id": "007", "metadata": None, "manual": False, "corrections": []}]


def written(path, rows, columns=()):
    with write_rows(path, columns) as write:
        for row in rows:
            write(row)
    return path


def read(path):
    with read_articles([path]) as reading:
        return list(reading)


@pytest.mark.parametrize(
    "suffix", ["jsonl", "json", "csv", "tsv", "parquet", "jsonl.gz", "csv.gz", "parquet.gz"]
)
def test_an_export_reads_back_whole(tmp_path, suffix):
    rows = read(written(tmp_path / f"out.{suffix}", ROWS))
    assert [row.fields for row in rows] == ROWS
    first = rows[0].article
    assert (first.id, first.source, first.metadata) == ("null", "None", EXPORTED["metadata"])
    assert rows[0].is_export


def test_no_cell_of_a_csv_file_starts_like_a_formula(tmp_path):
    titles = ["=A1", "+1", "-1", "@a", "\t=A1", "'=A1", "'tis"]
    path = written(tmp_path / "out.csv", [{"title": title, "=name": "x"} for title in titles])
    with path.open(newline="") as stream:
        assert not any(cell[0] in "=+-@\t" for row in csv.reader(stream) for cell in row)
    assert [row.fields for row in read(path)] == [{"title": title, "=name": "x"} for title in titles]


def test_parquet_keeps_columns_that_come_late_or_mix_types(tmp_path):
    rows = [{"title": "A", "id": 1}, {"title": "B", "id": "1", "error": {"line": 2}}]
    assert [row.fields for row in read(written(tmp_path / "out.parquet", rows))] == [
        rows[0] | {"error": None},
        rows[1],
    ]


def test_a_table_without_rows_has_its_header(tmp_path):
    assert written(tmp_path / "out.csv", [], ["id", "title"]).read_text() == '"id","title"\n'
    assert read(written(tmp_path / "out.parquet", [], ["id", "title"])) == []


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "parquet"])
def test_a_failure_leaves_nothing(tmp_path, suffix):
    with pytest.raises(KeyError), write_rows(tmp_path / f"out.{suffix}") as write:
        write(EXPORTED)
        raise KeyError
    assert not list(tmp_path.iterdir())
