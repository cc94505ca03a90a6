import io
from inspect import signature

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from samestory.errors import InputError
from samestory.files import read_articles
from samestory.files.source import MEBIBYTE, Limits, Source

UPLOAD = Limits.of_upload(32 * MEBIBYTE, 500_000)


def parquet(columns, **options):
    pq.write_table(pa.table(columns), saved := io.BytesIO(), compression="zstd", **options)
    return saved.getvalue()


def rows_of(content, *limits):
    with read_articles([Source("file", content, *limits)]) as reading:
        yield from reading


def repeated(length, times):
    return pa.DictionaryArray.from_arrays(np.zeros(times, np.int32), ["a" * length])


def test_types_as_pandas_writes_them():
    when = pa.array([1772532000_000000001], pa.timestamp("ns", "Europe/Paris"))
    table = {"id": [7.0], "title": [b"Fog"], "date": when, "source": [{"name": "Post"}], "n": [float("nan")]}
    (row,) = rows_of(parquet(table))
    assert (row.article.id, row.article.titles, row.article.source) == ("7", ("Fog",), "Post")
    assert (row.article.published.start, row.fields["n"]) == (1772532000, None)


@pytest.mark.parametrize("options", [{}, {"row_group_size": 1}, {"use_dictionary": False}], ids=str)
def test_nested_and_odd_columns_are_read_whole(options):
    rows = [{"title": "Fog", "tags": ["a", "b"], "by": [{"name": "Ann"}], "a.b": "c", "none": None}] * 2
    table = pa.Table.from_pylist(rows)
    table = table.append_column("map", pa.array([[("k", "v")]] * 2, pa.map_(pa.string(), pa.string())))
    table = table.append_column("kind", pa.array(["x", "x"]).dictionary_encode())
    table = table.append_column("json", pa.array(["1", "1"], pa.json_()))
    expected = [row | {"map": {"k": "v"}, "kind": "x", "json": "1"} for row in rows]
    assert [row.fields for row in rows_of(parquet(table, **options))] == expected


@pytest.mark.parametrize("limits", [Limits(), UPLOAD], ids=["command", "upload"])
@pytest.mark.parametrize(
    "column",
    [
        lambda: repeated(20 * MEBIBYTE, 1000),
        lambda: repeated(20 * MEBIBYTE, 1),
        lambda: repeated(100_000, 100_000),
        lambda: pa.ListArray.from_arrays([0, 100_000], repeated(100_000, 100_000)),
        lambda: pa.StructArray.from_arrays([repeated(100_000, 100_000)], ["value"]),
        lambda: pa.nulls(20_000_000),
    ],
    ids=["long value", "one row", "many rows", "list", "struct", "row count"],
)
def test_a_small_file_that_unpacks_to_gigabytes_is_refused_before_its_first_row(column, limits):
    # Older versions of pyarrow have no limit on a page's rows to lift.
    pages = (
        {"max_rows_per_page": 10**8} if "max_rows_per_page" in signature(pq.write_table).parameters else {}
    )
    content = parquet({"text": column()}, store_schema=False, row_group_size=10**8, **pages)
    assert len(content) < 4000
    with pytest.raises(InputError, match="over the limit"):
        next(rows_of(content, limits))


def test_values_that_share_their_start_are_unpacked_a_few_at_a_time():
    content = parquet(
        {"text": ["a" * 100_000] * 200}, use_dictionary=False, column_encoding="DELTA_BYTE_ARRAY"
    )
    before, rows = pa.total_allocated_bytes(), rows_of(content, Limits.of_upload(200_000, 1000))
    next(rows)
    assert pa.total_allocated_bytes() - before < 2 * MEBIBYTE
    with pytest.raises(InputError, match="over the limit"):
        list(rows)


@pytest.mark.parametrize(
    "column",
    [
        pa.array([0, 2**62, 0], pa.timestamp("ms")),
        pa.array([0, 2**30, 0], pa.date32()),
        pa.array([[0], [2**30], [0]], pa.list_(pa.date32())),
        pa.array([b"a", b"\xff", b"a"]).view(pa.string()),
    ],
    ids=lambda column: str(column.type),
)
def test_a_value_that_python_cannot_hold_costs_only_its_row(column):
    first, second, third = rows_of(parquet({"title": ["A", "B", "C"], "odd": column}))
    assert (first.article.titles, third.article.titles) == (("A",), ("C",))
    assert second.fields == {"title": "B", "odd": None} and "`odd`" in second.error.detail
