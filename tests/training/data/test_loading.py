from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from samestory.errors import InputError
from samestory_training.data.columns import Columns
from samestory_training.data.loading import load_dataset
from samestory_training.data.options import (
    ColumnOption,
    DataArgument,
    DayFirstOption,
    TaskOption,
    columns_from,
)
from samestory_training.data.sufficiency import require_trainable

EXAMPLES = Path(__file__).parents[3] / "examples"
ARTICLES = "id,title,split\n1,Fire,train\n2,Blaze,train\n3,Ferry,test\n4,Boat,test\n"


def rows(dataset, task="granular"):
    return [(pair.a.whole, pair.b.whole, pair.label, pair.split) for pair in dataset.pairs[task]]


@pytest.mark.parametrize(("name", "tasks"), [("pairs", ["granular"]), ("articles", ["granular", "abstract"])])
def test_the_examples_are_trainable(name, tasks, caplog):
    dataset = load_dataset(EXAMPLES / f"{name}.csv")
    assert (dataset.name, list(dataset.pairs), caplog.text) == (name, tasks, "")
    for task in tasks:
        require_trainable([dataset], task)


@pytest.mark.parametrize(
    "header", ["text_a,text_b,label", "text1,text2,label", "Sentence 1,Sentence 2,Label", "a,b,same_event"]
)
def test_usual_column_names(load, header):
    assert rows(load(f"{header}\nFire,Blaze,1\n", unsplit="test")) == [("Fire", "Blaze", True, "test")]


@pytest.mark.parametrize("header", ["Titre 1,Titre 2", "titulo_a,titulo_b", "Текст 1,Текст 2"])
def test_pair_columns_in_other_languages(load, header):
    assert rows(load(f"{header},label\nFire,Blaze,1\n", unsplit="test")) == [("Fire", "Blaze", True, "test")]


@pytest.mark.parametrize("header", ["Título,Conteúdo", "titulo,conteudo", "Заголовок,Текст"])
def test_article_columns_in_other_languages(load, header):
    first = load(f"{header},event\nFire,At noon,1\nBlaze,At one,1\n", unsplit="test").documents[0]
    assert (first.title, first.text) == ("Fire", "At noon")


@pytest.mark.parametrize(
    ("yes", "no"),
    [("yes", "No"), ("TRUE", "FALSE"), ("1.0", "0.0"), (" y", "n "), ("1.00E+00", "0,0"), (True, 0)],
)
def test_label_spellings(load, yes, no):
    pairs = [{"a": "Fire", "b": "Blaze", "label": yes}, {"a": "Fire", "b": "Ferry", "label": no}]
    dataset = load(pairs, name="pairs.jsonl", unsplit="test")
    assert [pair.label for pair in dataset.pairs["granular"]] == [True, False]
    assert len(dataset.documents) == 3


def test_a_pair_may_hold_article_objects(load):
    pair = {
        "a": {"headline": "Fire", "body": "<p>At noon</p>", "date": "2025-03-05"},
        "b": "Blaze",
        "label": 1,
    }
    first = load([pair], name="pairs.jsonl", unsplit="test").documents[0]
    assert (first.title, first.text, first.published.isoformat()) == ("Fire", "At noon", "2025-03-05")


def test_each_label_column_feeds_its_task(load):
    dataset = load("title_a,title_b,same_event,same_topic,split\nFire,Flood,0,1,Dev\nFire,Match,,0,dev\n")
    assert rows(dataset) == [("Fire", "Flood", False, "valid")]
    assert rows(dataset, "abstract") == [("Fire", "Flood", True, "valid"), ("Fire", "Match", False, "valid")]


def test_flags_name_columns_and_the_task(save):
    cli, loaded = typer.Typer(), []

    @cli.command()
    def command(
        data: DataArgument,
        column: ColumnOption = None,
        task: TaskOption = "granular",
        day_first: DayFirstOption = None,
    ):
        loaded.append(load_dataset(data[0], columns_from(column, task, day_first), unsplit="test"))

    path = save("Old,New,Gold,label,date\nFire,Blaze,yes,0,01/02/2025\n")
    flags = "--column text_a=old --column text-b=New --column label=Gold --task abstract --month-first"
    assert CliRunner().invoke(cli, [str(path), *flags.split()]).exit_code == 0
    assert rows(loaded[0], "abstract") == [("Fire", "Blaze", True, "test")]
    assert loaded[0].documents[0].published.isoformat() == "2025-01-02"


@pytest.mark.parametrize(("flag", "cause"), [("Left", "takes ROLE=NAME"), ("left=Left", "not a column role")])
def test_a_faulty_flag_names_its_cause(flag, cause):
    with pytest.raises(InputError, match=cause):
        columns_from([flag])


def test_a_flag_that_matches_nothing_is_reported(load, caplog):
    load("a,b,label\nFire,Blaze,1\n", Columns({"label": "gold"}))
    assert "no column `gold`" in caplog.text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a,b,label\nFire,Blaze,1\nFire,Ferry,maybe\n", 'line 3: the label "maybe"'),
        ("a,b,label\nFire,Blaze,-1\n", 'line 2: the label "-1"'),
        ("a,b,label\nFire,Blaze,0.7\n", 'line 2: the label "0.7"'),
        ("a,b,label\nFire,Blaze,\n", "line 2: the pair has no label"),
        ("a,b,label\nFire,Blaze,1\nBlaze,Fire,0\n", "line 3: line 2 has the same pair with the opposite"),
        ("a,b,label\nFire,...,1\n", "line 2: in article b, the article needs a title or a text"),
        ("a,b,label\nFire,Blaze, again,1\n", "line 2: the row has 4 cells"),
        ("a,b,label,split\nFire,Blaze,1,later\n", 'line 2: the split "later"'),
        ("a,b,label,split\nFire,Blaze,1,train\nFire,Ferry,0,\n", "line 3: the split is blank"),
        ("a,b,gold\nFire,Blaze,1\n", "`gold`; name it with --column label=NAME"),
        ("a,other,label\nFire,Blaze,1\n", "--column text_b=NAME"),
        ("title,desk\nFire,metro\n", "--column event=NAME or --column topic=NAME"),
        ("title,event\nFire,\n", "no article has an event or a topic"),
        ("id,title,event\n1,Fire,x\n1,Ferry,y\n", "line 3: line 2 has the same id"),
        ("title,event,date\nFire,x,01/02/2025\n", "line 2: the date 01/02/2025"),
        ("a,b,label\n", "there are no records"),
    ],
)
def test_a_fault_names_the_file_the_line_and_the_cause(load, content, cause):
    with pytest.raises(InputError) as raised:
        load(content)
    assert "data.csv" in raised.value.detail
    assert cause in raised.value.detail


def test_a_folder_keeps_its_splits_and_pairs(save, tmp_path):
    save(ARTICLES, "articles.csv")
    save("a,b,split,same_event,kind\n4,3,test,0,hard\n1.0,2,train,1,\n", "pairs.csv")
    assert rows(load_dataset(tmp_path)) == [
        ("Boat", "Ferry", False, "test"),
        ("Fire", "Blaze", True, "train"),
    ]


def test_articles_without_a_split_take_that_of_their_pairs(save, tmp_path):
    save("id,title\n1,Fire\n2,Blaze\n3,Ferry\n", "articles.csv")
    save("a,b,split,label\n1,2,test,1\n", "pairs.csv")
    assert [document.split for document in load_dataset(tmp_path).documents] == ["test", "test", "train"]


@pytest.mark.parametrize(
    ("pairs", "cause"),
    [
        ("a,b,label\n1,9,1\n", "line 2: no article has the id `9`"),
        ("a,b,label\n1,3,1\n", "line 2: one article is in train and the other in test"),
        ("a,b,label,split\n1,2,1,test\n", "line 2: the pair is in test, but article `1` is in train"),
    ],
)
def test_a_folder_whose_files_disagree_is_refused(save, tmp_path, pairs, cause):
    save(ARTICLES, "articles.csv")
    save(pairs, "pairs.csv")
    with pytest.raises(InputError, match=cause):
        load_dataset(tmp_path)


def test_a_folder_without_data_is_refused(tmp_path):
    with pytest.raises(InputError, match="no file named articles or pairs"):
        load_dataset(tmp_path)


def test_a_collection_export_loads_even_if_its_pages_overlap(load, caplog):
    items = [
        {
            "id": f"n{n}",
            "title": f"Title {n}",
            "text": "",
            "published": None,
            "url": None,
            "story": f"s{n // 2}",
        }
        for n in range(4)
    ]
    pages = [{"items": items[:3], "next_cursor": "3"}, {"items": items[2:], "next_cursor": None}]
    dataset = load(pages, name="export.jsonl", unsplit="train")
    assert [document.event for document in dataset.documents] == ["s0", "s0", "s1", "s1"]
    assert sum(pair.label for pair in dataset.pairs["granular"]) == 2
    assert "1 rows repeat an earlier row" in caplog.text


def test_what_is_merged_or_unused_is_reported(load, caplog):
    dataset = load("title,topic,date\nA,Sports,soon\nB,sports.,\nC,N/A,\nD,sports | arts,\n")
    assert [document.topic for document in dataset.documents] == ["Sports", "Sports", None, "Sports|arts"]
    for report in ("`Sports` and `sports.`", "1 articles have no topic", "1 dates cannot be read"):
        assert report in caplog.text


@pytest.mark.parametrize(
    ("labels", "task", "cause"),
    [
        ([1] * 30, "granular", "all 30 pairs have the same event"),
        ([0, 1] * 3, "granular", "too few pairs; the train split has"),
        ([0, 1] * 30, "abstract", "no pairs labelled by topic"),
    ],
)
def test_untrainable_data_names_its_cause(load, labels, task, cause):
    dataset = load([{"a": f"a{n}", "b": f"b{n}", "label": label} for n, label in enumerate(labels)])
    with pytest.raises(InputError, match=cause):
        require_trainable([dataset], task)
