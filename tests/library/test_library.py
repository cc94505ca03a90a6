import copy
import json
import os
import subprocess
import sys
from datetime import UTC, datetime

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import samestory
from tests.calls import stories_of
from tests.news import FEED, FERRY, FERRY_RETOLD, STORIES, STRIKE

ADDED = ["story", "relation", "representative", "copy_of", "match", "probability"]
FRAMES = pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.Table.from_pylist])


def records_of(frame):
    return pa.table(frame).to_pylist()


@pytest.mark.parametrize(("same", "task"), [("event", "granular"), ("topic", "abstract")])
def test_a_comparison_is_the_servers_reply(client, same, task):
    reply = client.post(f"/similarity/{task}", json={"a": FERRY, "b": FERRY_RETOLD, "explain": True}).json()
    result = samestory.compare(pd.Series(FERRY), FERRY_RETOLD, same=same, explain=True)
    assert isinstance(result, samestory.Comparison) and result
    assert result.probability == pytest.approx(reply["probability"], abs=0.02)
    assert (result.relation, result.model) == (reply.get("relation"), reply["model"])
    assert result.evidence["shared"] == reply["evidence"]["shared"]


def test_a_comparison_of_different_events_is_false():
    assert not samestory.compare(FERRY["text"], STRIKE["text"])


def test_records_get_the_servers_stories_and_stay_as_they_were(client):
    given = copy.deepcopy(FEED)
    rows = samestory.dedup(iter(given))
    stories = client.post("/dedup", json={"articles": FEED}).json()["stories"]
    assert {row["id"]: row["story"] for row in rows} == {i: s["id"] for s in stories for i in s["articles"]}
    assert given == FEED == [{name: row[name] for name in FERRY} for row in rows]


@FRAMES
def test_a_frame_comes_back_in_its_type_with_the_same_rows_as_a_list(make):
    frame = make(FEED)
    result = samestory.dedup(frame)
    assert type(result) is type(frame) and list(records_of(frame)[0]) == list(FERRY)
    assert records_of(result) == samestory.dedup(FEED)
    assert stories_of(records_of(result)) == STORIES


def test_pandas_keeps_its_index_and_types_whatever_they_are():
    frame = pd.DataFrame(FEED, index=pd.MultiIndex.from_arrays([[5, 5, 3, 3, 1, 1], list("aabbcc")]))
    frame = frame.convert_dtypes().assign(
        published=pd.Timestamp("2025-05-05", tz=UTC), desk=pd.Categorical(["x"] * 6)
    )
    frame[7] = [[0.5, 1.5]] * 6
    frame.iloc[0, [1, 3]] = [pd.NA, pd.NaT]
    result = samestory.dedup(frame)
    pd.testing.assert_frame_equal(result[frame.columns], frame)
    assert stories_of(result.to_dict("records")) == STORIES


@FRAMES
def test_named_columns_clashing_columns_and_unusable_rows(make, caplog):
    titles = [FERRY["title"], None, FERRY["title"]]
    frame = make([{"Kop": title, "story": 1, "input_story": 2, "error": "mine"} for title in titles])
    first, blank, second = records_of(samestory.dedup(frame, columns={"title": "kop"}))
    assert (first["input_input_story"], first["input_story"], first["input_error"]) == (1, 2, "mine")
    assert (second["story"], second["copy_of"], second["error"]) == (first["story"], "0", None)
    assert (blank["story"], blank["error"]["code"]) == (None, "empty_article")
    assert "1 of the rows are unusable" in caplog.text


def test_texts_become_records():
    rows = samestory.dedup(pd.Series([FERRY["text"], STRIKE["text"], FERRY["text"], None]))
    assert [row["relation"] for row in rows] == ["new", "new", "copy", None]
    assert rows[1]["text"] == STRIKE["text"]


def test_an_empty_table_gains_typed_columns():
    schema = samestory.dedup(pl.DataFrame(schema={"title": pl.String})).schema
    assert {name: schema[name] for name in ADDED} == dict.fromkeys(ADDED, pl.String) | {
        "probability": pl.Float64
    }
    assert samestory.dedup([]) == []


@pytest.mark.parametrize(
    "dates",
    [
        [datetime(2025, 2, 1, tzinfo=UTC), datetime(2025, 2, 25, tzinfo=UTC)],
        list(pd.to_datetime(["2025-02-01", "2025-02-25"]).as_unit("ns").to_numpy()),
        ["01/02/2025", "25/02/2025"],
    ],
)
def test_dates_are_read_in_any_form(dates):
    def grouped(dates):
        return samestory.dedup([{"title": "Kirkwall lottery results", "date": each} for each in dates])

    written = grouped(["2025-02-01T00:00Z", "2025-02-25T00:00Z"])
    assert [row["relation"] for row in grouped(dates)] == [row["relation"] for row in written]
    assert [row["relation"] for row in written] != [row["relation"] for row in grouped([None, None])]


@pytest.mark.parametrize(
    ("articles", "options", "cause"),
    [
        ("feed.csv", {}, "takes a frame, or a list"),
        (FERRY, {}, "takes a frame, or a list"),
        ([("n1", "A title")], {}, "not tuple"),
        (pl.LazyFrame(FEED), {}, "collect it"),
        (pd.DataFrame([["a", "b"]], columns=["title", "title"]), {}, "same name"),
        ([{"Blurb9": "A ferry"}], {}, "no row is usable"),
        (FEED, {"columns": {"title": "Kop"}}, "no column is named `Kop`"),
        (FEED, {"columns": {"Kop": "title"}}, "`Kop` is no field"),
        ([FERRY | {"date": "01/02/2025"}], {}, "row 0: .* pass day_first=True or False$"),
        (FEED, {"threshold": 50}, "from 0 to 1"),
        (FEED, {"method": "quick"}, "one of"),
        (FEED, {"model": "none"}, "no such model"),
    ],
)
def test_what_cannot_be_grouped_is_named(articles, options, cause):
    with pytest.raises(samestory.SamestoryError, match=cause):
        samestory.dedup(articles, **options)


def test_what_cannot_be_compared_is_named():
    with pytest.raises(samestory.InputError, match=r"^b: "):
        samestory.compare(FERRY, float("nan"))
    with pytest.raises(samestory.InputError, match="event or topic"):
        samestory.compare(FERRY, FERRY, same="story")


CALLER = """
import csv, gc, json, logging, os, signal, sys, threading, time
import numpy, psutil, sklearn  # what these do as they are imported is theirs

def state():
    return {
        "threads": [threading.active_count(), psutil.Process().num_threads(), os.nice(0)],
        "signals": [repr(signal.getsignal(each)) for each in signal.Signals],
        "interpreter": [sys.getswitchinterval(), gc.get_threshold(), gc.get_freeze_count(), gc.isenabled()],
        "limits": [sys.getrecursionlimit(), csv.field_size_limit(), numpy.geterr()],
        "logging": [logging.root.level, len(logging.root.handlers)],
        "environment": dict(os.environ),
    }

before, modules = state(), set(sys.modules)
import samestory
imported = sorted(set(sys.modules) - modules)
samestory.compare("A ferry ran aground", "Ferry stuck on rocks")
samestory.dedup([f"Ferry {number} ran aground" for number in range(40)])
assert threading.active_count() == 1
for _ in range(600):  # the system still lists a thread for a moment after it has been joined
    time.sleep(0.05 * (state()["threads"] != before["threads"]))
print(json.dumps([imported, before, state()]))
"""


def test_the_import_is_light_and_the_callers_process_is_left_as_it_was():
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "OMP_"))}
    done = subprocess.run([sys.executable, "-c", CALLER], capture_output=True, text=True, env=environment)
    assert done.stderr == ""
    imported, before, after = json.loads(done.stdout)
    assert imported == ["samestory", "samestory.errors"]
    assert after == before
