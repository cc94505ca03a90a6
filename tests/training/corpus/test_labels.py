import json

import openpyxl
import pytest

from samestory.errors import InputError
from samestory_training.corpus.asking.questions import load_key
from samestory_training.corpus.asking.voting import fleiss_kappa
from samestory_training.data.loading import load_dataset

OPPOSITE = {"yes": "no", "no": "yes"}


@pytest.fixture(scope="module")
def batch(run, world, vectors_file, tmp_path_factory):
    folder = tmp_path_factory.mktemp("labels")
    (folder / "articles.jsonl").write_text("\n".join(map(json.dumps, world)))
    run("pairs", folder, "--out", folder / "batch", "--vectors", vectors_file, "--count", 60)
    return folder / "batch"


@pytest.fixture
def truth(batch, true_answers):
    """The real pairs first, then the ten golden ones."""
    key = load_key(batch)
    return sorted(true_answers(batch / "labeller-1.xlsx"), key=lambda row: key[row[0]].bin == "golden")


@pytest.fixture
def labels(run, batch, tmp_path):
    return lambda *arguments, out="data": run("labels", batch, *arguments, "--out", tmp_path / out)


def written_labels(folder):
    rows = [line.split(",") for line in (folder / "pairs.csv").read_text().splitlines()[1:]]
    return {row[-1]: [{"1": "yes", "0": "no", "": None}[cell] for cell in row[3:5]] for row in rows}


def test_kappa_matches_the_usual_worked_example():
    table = [
        [0, 0, 0, 0, 14], [0, 2, 6, 4, 2], [0, 0, 3, 5, 6], [0, 3, 9, 2, 0], [2, 2, 8, 1, 1],
        [7, 7, 0, 0, 0], [3, 2, 6, 3, 0], [2, 5, 3, 2, 2], [6, 5, 2, 1, 0], [0, 2, 2, 3, 7],
    ]  # fmt: skip
    assert fleiss_kappa(table) == pytest.approx(0.210, abs=5e-4)


def test_kappa_with_uneven_votes_and_where_it_is_undefined():
    # Agreement is (1 + 1 + 0) / 3, and half of that would come by chance; the lone vote does not count.
    assert fleiss_kappa([[3, 0], [0, 2], [1, 1], [1, 0]]) == pytest.approx((2 / 3 - 1 / 2) / (1 / 2))
    assert fleiss_kappa([[3, 0], [2, 0]]) is None
    assert fleiss_kappa([[1, 0], [0, 1]]) is None


def test_the_majority_wins_and_golden_pairs_are_not_data(labels, truth, save_sheet, tmp_path):
    contrary = [[name, OPPOSITE[event], topic] for name, event, topic in truth[:9]] + truth[9:]
    result = labels(save_sheet("1.csv", contrary), save_sheet("2.csv", truth), save_sheet("3.csv", truth))
    assert written_labels(tmp_path / "data") == {name: answers for name, *answers in truth[:60]}
    event_line, topic_line = result.stdout.splitlines()[3:]
    assert "kappa 0." in event_line and topic_line.endswith("kappa 1.000")
    dataset = load_dataset(tmp_path / "data")
    assert [len(dataset.pairs_in("granular", split)) for split in ("train", "valid", "test")] == [36, 12, 12]


def test_careless_labellers_are_dropped_and_cannot_break_a_tie(labels, truth, save_sheet, tmp_path):
    name, event, topic = truth[0]
    result = labels(
        save_sheet("right.csv", truth),
        save_sheet("unsure.csv", [[name, OPPOSITE[event], topic], *truth[2:]]),
        save_sheet("careless.csv", [[row[0], "no", row[2]] for row in truth]),
        save_sheet("untested.csv", truth[:61]),
    )
    assert "careless.csv: golden same_event 6/10, same_topic 10/10: dropped" in result.stdout
    assert "untested.csv: answered 1 golden questions of the 3 needed: dropped" in result.stdout
    assert "1 tied, 1 with too few votes" in result.stdout
    written = written_labels(tmp_path / "data")
    assert written[name] == [None, topic] and truth[1][0] not in written
    assert f"{name},same_event,tie,1,1" in (tmp_path / "data" / "unresolved.csv").read_text()
    pairs = load_dataset(tmp_path / "data").pairs
    assert {task: len(each) for task, each in pairs.items()} == {"granular": 58, "abstract": 59}


def test_sheets_are_read_as_they_are_really_saved(labels, batch, truth, save_sheet, tmp_path):
    workbook, answers = openpyxl.load_workbook(batch / "labeller-2.xlsx"), {row[0]: row[1:] for row in truth}
    for name, event, topic, *_ in workbook.active.iter_rows(min_row=2):
        event.value, topic.value = (answer == "yes" for answer in answers[name.value])
    workbook.save(tmp_path / "filled.xlsx")
    shouted = [[f" {cell.upper()} " for cell in row] for row in truth]
    table = save_sheet("filled.csv", shouted, ("Pair", "Same event", "SAME_TOPIC"), "utf-16", delimiter=";")
    labels(tmp_path / "filled.xlsx", table)
    assert written_labels(tmp_path / "data") == {name: answers for name, *answers in truth[:60]}


def test_one_file_may_hold_many_labellers_but_cannot_vote_twice(labels, truth, save_sheet):
    alone = save_sheet("alone.csv", truth)
    with pytest.raises(InputError, match="no pair has a majority among 2 or more votes"):
        labels(alone, alone)
    rows = [[*row, worker] for worker in ("ana", "ben") for row in truth]
    result = labels(save_sheet("crowd.csv", rows, ("pair", "same_event", "same_topic", "WorkerId")))
    assert "ben: golden same_event 10/10, same_topic 10/10: kept" in result.stdout


def test_a_task_that_nobody_answered_is_left_out(labels, truth, save_sheet, tmp_path):
    labels(save_sheet("1.csv", [row[:2] for row in truth]), "--min-votes", 1)
    assert list(load_dataset(tmp_path / "data").pairs) == ["granular"]
    assert not (tmp_path / "data" / "unresolved.csv").exists()


def test_too_little_to_train_on_is_said_at_once(labels, truth, save_sheet):
    result = labels(save_sheet("1.csv", truth[:4]), "--min-votes", 1, "--pass-mark", 0)
    assert "not yet enough to train on" in result.stderr


def test_mistakes_name_the_file_and_the_line(labels, truth, save_sheet, tmp_path):
    name, event, topic = truth[0]
    for row, message in (
        ([name, "maybe", "no"], 'the label "maybe"'),
        (["q0", "yes", "no"], "the pair `q0` is not in this batch"),
        ([name, OPPOSITE[event], topic], "this labeller gave the opposite same_event"),
    ):
        with pytest.raises(InputError, match=f"bad.csv, line 3: {message}"):
            labels(save_sheet("bad.csv", [truth[0], row]))
    assert not (tmp_path / "data").exists()


def test_blank_sheets_and_a_wrong_folder_are_refused(labels, run, batch, tmp_path):
    with pytest.raises(InputError, match="no sheet has an answer"):
        labels(batch / "labeller-1.xlsx")
    with pytest.raises(InputError, match="name the folder that `corpus pairs` wrote"):
        run("labels", tmp_path, batch / "labeller-1.xlsx", "--out", tmp_path / "data")
