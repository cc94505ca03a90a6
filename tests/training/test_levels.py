"""Training and measuring on feeds that are labelled with stories and developments."""

import csv
import json
from pathlib import Path

import pytest

import samestory_training
from samestory.errors import InputError
from samestory.scoring.bundles.bundle import find_bundle, load_bundle
from samestory_training import commands
from samestory_training.data.dataset import Document
from samestory_training.data.loading import load_dataset
from samestory_training.evaluation.feeds import Feed
from samestory_training.pipeline import TrainOptions, train_bundle

WRITTEN = Path(samestory_training.__file__).with_name("news") / "written_feed.csv"


def test_the_figures_of_a_small_feed():
    labels = [("a", None), ("a", "1"), ("a", "1"), ("a", "2"), ("b", "1"), (None, None)]
    documents = [
        Document(str(n), "", "x", "test", event, development=own) for n, (event, own) in enumerate(labels)
    ]
    feed = Feed("", documents)
    assert feed.tally("aaaabb", "pppqrr").figures() == pytest.approx(
        {"stories": 1, "developments": 1, "alert_f1": 1, "news_swallowed": 0, "repeats_alerted": 0}
    )
    assert feed.tally("aaaaaa", "ppqqqq").figures() == pytest.approx(
        {
            "stories": 2 * 0.68 / 1.68,
            "developments": 0.6,
            "alert_f1": 0.4,
            "news_swallowed": 2 / 3,
            "repeats_alerted": 0.5,
        }
    )


def test_a_desks_labels_refit_the_levels_and_leave_the_pairs(tmp_path, capsys):
    """This desk wants one alert a story."""
    with WRITTEN.open() as file:
        rows = [row | {"development": "all"} for row in csv.DictReader(file)]
    data = tmp_path / "desk.jsonl"
    data.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    desk = train_bundle([load_dataset(data)], tmp_path / "desk", TrainOptions(base="news", device="cpu"))
    old, new = (each.task("granular").to_files() for each in (load_bundle(find_bundle("news")), desk))
    assert {name for name in old if old[name] != new[name]} - {"story.ubj"} == {"development.ubj"}
    figures = []
    for bundle in ("news", str(tmp_path / "desk")):
        commands.evaluate(bundle, [data], as_json=True, split="valid", device="cpu")
        figures.append(json.loads(capsys.readouterr().out)["feeds"]["mean"]["repeats_alerted"]["value"])
    assert figures[1] < figures[0] - 0.1


def test_too_few_labels_are_refused(tmp_path):
    lines = WRITTEN.read_text().splitlines()
    (tmp_path / "few.csv").write_text("\n".join(lines[:20]))
    with pytest.raises(InputError, match="too few labels"):
        train_bundle(
            [load_dataset(tmp_path / "few.csv")], tmp_path / "out", TrainOptions(base="news", device="cpu")
        )
