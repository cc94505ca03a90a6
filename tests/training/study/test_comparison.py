import csv
import json
import subprocess
import sys
from dataclasses import replace

import pytest
import typer
from typer.testing import CliRunner

from samestory.errors import InputError, SetupError
from samestory_training.study.cells import Cell
from samestory_training.study.command import study
from samestory_training.study.comparison import choose_methods, run_study
from samestory_training.study.problem import Similarities
from samestory_training.study.results import interpolate, row_of
from samestory_training.study.scorers import lexical
from samestory_training.study.settings import ModelUnavailableError, Settings


def run_command(*arguments):
    command = typer.Typer()
    command.command()(study)
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def pairs_file(problem, tmp_path):
    rows = [(pair.a.text, pair.b.text, pair.label, pair.split) for pair in problem.dataset.pairs["granular"]]
    with (tmp_path / "toy.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("mine", "theirs", "label", "split"), *rows])
    return [tmp_path / "toy.csv", "--column", "text_a=mine", "--column", "text_b=theirs"]


def test_the_command_fills_every_cell_or_says_why_not(pairs_file, glove_file, tiny_roberta, tmp_path):
    out = tmp_path / "study"
    result = run_command(
        *(*pairs_file, "--out", out, "--vectors", glove_file, "--wme-documents", 8, "--tune-epochs", 1),
        *("--roberta", tiny_roberta, "--encoder", tiny_roberta, "--device", "cpu"),
        *("--longformer", tmp_path, "--sts-roberta", tmp_path),
    )
    (row,) = json.loads((out / "study.json").read_text())["rows"]
    not_run = {name: cell for name, cell in row["methods"].items() if "macro_f1" not in cell}
    assert set(not_run) == {"sif-glove", "lf", "st-rt"}
    assert not_run["sif-glove"] == {"not_run": "no GloVe file was given with `--glove`"}
    assert len(row["methods"]) == 12
    assert min(row["methods"][name]["macro_f1"] for name in ("tfidf", "wmd", "hybrid")) > 0.9
    ends = row["sweeps"]["st"]["scores"][::6]
    assert [end["macro_f1"] for end in ends] == [row["methods"][name]["macro_f1"] for name in ("st", "tfidf")]
    assert result.stdout == (out / "study.md").read_text()
    assert "| LF | not run |" in result.stdout
    assert (out / "sweep.png").read_bytes().startswith(b"\x89PNG")


def test_an_interrupted_study_resumes(problem, tmp_path, monkeypatch, capsys):
    def interrupt(problem):
        raise KeyboardInterrupt

    arguments = ([problem.dataset], choose_methods(["tfidf,tfidf-e2e"]), Settings(), tmp_path)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(lexical, "tfidf_regression", interrupt)
        run_study(*arguments)
    capsys.readouterr()
    run_study(*arguments)
    first, second = capsys.readouterr().err.splitlines()
    assert first.endswith("kept from an earlier run")
    assert second.endswith("CPU seconds")


def test_a_cell_is_made_again_when_what_it_came_from_changes(problem, glove_file, tmp_path, capsys):
    vectors = tmp_path / "vectors.txt"
    vectors.write_text(glove_file.read_text())

    def is_kept(dataset=problem.dataset, **changes):
        run_study([dataset], choose_methods(["wmd"]), Settings(vectors=str(vectors), **changes), tmp_path)
        return "kept" in capsys.readouterr().err

    assert not is_kept()
    next((tmp_path / "cells").iterdir()).write_text('{"output": ')
    assert not is_kept()
    assert is_kept(tune_epochs=9)
    assert not is_kept(wmd_words=3)
    *others, last = problem.dataset.pairs["granular"]
    assert not is_kept(replace(problem.dataset, pairs={"granular": [*others, replace(last, label=True)]}))
    vectors.write_text(glove_file.read_text().partition("\n")[2])
    assert not is_kept()


def test_the_weight_is_chosen_on_valid_even_when_test_disagrees(problem):
    right, wrong = [1.0, 0.0] * 12, [0.0, 1.0] * 12
    tfidf, embedding = Similarities(right, right[:20] + wrong[:4], right), Similarities(right, right, wrong)
    sweep = row_of(problem, {"tfidf": Cell(tfidf, 0, 0), "st": Cell(embedding, 0, 0)}, seed=0).sweeps["st"]
    assert sweep.chosen == 0
    assert [sweep.scores[0].macro_f1, sweep.scores[-1].macro_f1] == [0, 1]
    assert (sweep.gain_over_tfidf.difference, sweep.gain_over_tfidf.interval) == (-1, (-1, -1))


def test_w_weighs_tfidf():
    mixed = interpolate(Similarities([0.41], [1], [0]), Similarities([0.83], [0], [1]), 0.7)
    assert mixed.train + mixed.valid + mixed.test == pytest.approx([0.536, 0.7, 0.3])


def test_a_sentence_transformer_brings_tfidf_along_and_a_typo_is_refused():
    assert [method.name for method in choose_methods(["ST", "wmd"])] == ["tfidf", "wmd", "st"]
    with pytest.raises(InputError, match="no method `bert`; choose from tfidf, wmd"):
        choose_methods(["bert"])


def test_a_study_that_measures_nothing_fails(problem, tmp_path):
    with pytest.raises(ModelUnavailableError, match="no method could run: `absent_model` is neither"):
        run_study([problem.dataset], choose_methods(["sif"]), Settings(vectors="absent_model"), tmp_path)


def test_a_missing_extra_says_what_to_install(pairs_file, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "ot", None)
    monkeypatch.delitem(sys.modules, "samestory_training.study.scorers.movers", raising=False)
    with pytest.raises(SetupError, match=r'needs `ot`: run `pip install "\.\[study\]"`'):
        run_command(*pairs_file, "--out", tmp_path, "--method", "wmd")


def test_help_imports_nothing_heavy():
    modules = "samestory_training.study.command, samestory_training.corpus.commands"
    script = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert not {"torch", "sklearn", "xgboost", "gensim", "matplotlib", "trafilatura"} & set(
        loaded.stdout.split()
    )
