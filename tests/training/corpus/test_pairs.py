import csv
import json
from collections import Counter

import networkx
import openpyxl
import pytest

from samestory.errors import InputError
from samestory.records.dates import DAY, Published
from samestory_training.corpus.asking.questions import Question, load_key
from samestory_training.corpus.asking.sheets import write_sheets
from samestory_training.corpus.proxy import keywords
from samestory_training.corpus.selection import Cutoffs
from samestory_training.data.dataset import Document


@pytest.fixture
def make_batch(run, vectors_file, tmp_path):
    def make(articles, *options, out="batch"):
        (tmp_path / "articles.jsonl").write_text("\n".join(map(json.dumps, articles)))
        result = run(
            "pairs", tmp_path / "articles.jsonl", "--out", tmp_path / out, "--vectors", vectors_file, *options
        )
        return [question for question in load_key(tmp_path / out).values() if not question.answers], result

    return make


def test_textrank_prefers_a_well_connected_word_to_a_repeated_one():
    text = "Storm damage, storm warning and the storm surge. Echo echo echo echo echo echo."
    assert keywords(text, 1) == ["storm"]
    assert set(keywords(text)) == {"storm", "damage", "warning", "surge", "echo"}
    assert keywords("of the 2024") == []


def test_the_bins_hold_what_they_promise(make_batch, world):
    pairs, _ = make_batch(world, "--count", 90)
    assert Counter(pair.bin for pair in pairs) == {"positive": 30, "hard": 30, "easy": 30}
    same = Counter(pair.bin for pair in pairs if pair.a.event == pair.b.event)
    assert same["positive"] > 25 and same["hard"] < 5 and same["easy"] == 0


def test_alike_articles_weeks_apart_are_a_hard_negative():
    first, soon, late = (Document("", "", "", "train", published=Published(t, t)) for t in (0, DAY, 20 * DAY))
    cutoffs = Cutoffs(positive=0.7, hard=0.4, easy=0.2, days=3)
    assert [cutoffs.bin_of(first, soon, proxy) for proxy in (0.9, 0.5, 0.3, 0.1)] == [
        "positive",
        "hard",
        None,
        "easy",
    ]
    assert cutoffs.bin_of(first, late, 0.9) == "hard"


def test_topics_are_balanced_though_one_dominates(make_batch, world):
    skewed = [
        {**article, "topic": "science" if article["topic"] == "science" else "politics"} for article in world
    ]
    pairs, _ = make_batch(skewed, "--count", 30)
    assert Counter(pair.a.topic for pair in pairs) == {"science": 15, "politics": 15}


def test_no_pair_follows_from_others_or_crosses_a_period(make_batch, world):
    pairs, result = make_batch(world, "--count", 1000)
    assert f"only {len(pairs)} of 1,000 pairs" in result.stderr
    assert networkx.is_forest(networkx.MultiGraph((pair.a.id, pair.b.id) for pair in pairs))
    assert all(pair.a.split == pair.b.split for pair in pairs)
    sides = sorted((side.published.start, side.split) for pair in pairs for side in (pair.a, pair.b))
    order = [split for _, split in sides]
    assert order == sorted(order, key=["train", "valid", "test"].index)


def test_articles_that_are_left_out_are_counted(make_batch, world):
    extra = [
        {**world[0], "id": "copy"},
        {"text": "Undated"},
        {"text": "Unknown words", "published": "2024-03-02"},
    ]
    _, result = make_batch(world + extra, "--count", 9)
    for cause in ("have no date", "repeat the text", "have no keyword"):
        assert f"1 articles {cause}" in result.stderr


@pytest.mark.parametrize(
    ("date", "message"), [(None, "no article has a date"), ("2024-03-01", "collect for longer")]
)
def test_articles_that_cannot_be_split_by_time_are_refused(make_batch, world, date, message):
    with pytest.raises(InputError, match=message):
        make_batch([{**article, "published": date} for article in world])


def test_a_seed_repeats_its_batch_and_sheets_are_never_overwritten(make_batch, world):
    assert make_batch(world, "--count", 9)[0] == make_batch(world, "--count", 9, out="again")[0]
    with pytest.raises(InputError, match="is not empty"):
        make_batch(world)


def test_golden_questions_are_mixed_in_unmarked(make_batch, world, save_sheet, tmp_path):
    header = ("text_a", "text_b", "same_event")
    golden = save_sheet("golden.csv", [(f"One {n}", f"Other {n}", n % 2) for n in range(5)], header)
    make_batch(world, "--count", 30, "--format", "csv", "--golden", golden)
    places = []
    for sheet in (tmp_path / "batch").glob("labeller-*.csv"):
        rows = list(csv.DictReader(sheet.read_text("utf-8-sig").splitlines()))
        assert len(rows) == 35
        assert all(row["date_a"] and len(row["pair"]) == 13 and not row["same_event"] for row in rows)
        places.append(tuple(place for place, row in enumerate(rows) if row["text_a"].startswith("One")))
    assert len(set(places)) == 3


@pytest.mark.parametrize(
    "text", ["=1+1", "+1", "-1", "@SUM(A1)", " \t=1+1", "Up;=1+1", 'Up\n"=1+1', "\uffff=1+1" + "x" * 40_000]
)
def test_article_text_never_becomes_a_formula(tmp_path, text):
    article = Document("a", text, text, "train")
    questions = [Question("q1", article, article, "easy")]
    (workbook,), (table,) = (write_sheets(questions, tmp_path, 1, kind, 0) for kind in ("xlsx", "csv"))
    cells = [cell for cell in openpyxl.load_workbook(workbook).active[2] if cell.value]
    assert [cell.data_type for cell in cells] == ["s"] * 5
    shown = [cell.value for cell in cells]
    for separator in ",;\t":
        with table.open(newline="", encoding="utf-8-sig") as file:
            shown += [cell for row in csv.reader(file, delimiter=separator) for cell in row]
    assert not [cell for cell in shown if cell.lstrip(' \t"').startswith(("=", "+", "-", "@"))]
