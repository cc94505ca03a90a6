import csv
import json
import re
import shutil
from contextlib import closing
from dataclasses import replace

import httpx
import pytest

from samestory.encoding.batcher import Batcher
from samestory.encoding.encoder import DEFAULT_ENCODER
from samestory.errors import InputError
from samestory.scoring.bundles.bundle import find_bundle, load_bundle
from samestory.scoring.engine import Engine
from samestory.settings import Settings
from samestory_training.data.dataset import Dataset
from samestory_training.data.loading import load_dataset
from samestory_training.fitting.bundles import write_bundle
from samestory_training.pipeline import TrainOptions, train_bundle
from tests.articles import BANK, FERRY
from tests.servers import ROOT, run_cli, running_server

ARTICLES, PAIRS = ROOT / "examples/articles.csv", ROOT / "examples/pairs.csv"


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    result = run_cli("train", ARTICLES, "--out", folder / "own", "--device", "cpu")
    assert result.returncode == 0, result.stderr
    assert "| macro-F1" in result.stdout
    train_bundle([load_dataset(PAIRS)], folder / "events", TrainOptions(device="cpu"))
    return folder


def test_trained_bundles_are_served_beside_the_shipped_one(models):
    with ARTICLES.open(encoding="utf-8") as file:
        topics = {row["topic"] for row in csv.DictReader(file)}
    with running_server("--models", models) as server:

        def ask(task, model, other):
            return httpx.post(
                f"{server.url}/similarity/{task}", json={"a": FERRY, "b": other, "model": model}
            ).json()

        for model in ("news", "own", "events"):
            assert [ask("granular", model, other)["relation"] for other in (FERRY, BANK)] == [
                "copy",
                "different",
            ]
        assert ask("granular", "own", BANK)["model"]["version"] == load_bundle(models / "own").version
        assert ask("abstract", "own", BANK)["topics"]["a"].keys() == topics
        unsure = {"a": FERRY, "b": BANK, "model": "own", "method": "fast", "explain": True}
        reply = httpx.post(f"{server.url}/similarity/granular", json=unsure).json()
        if reply["scores"]["embedding"] is None:  # `fast` is never sure at its own probability
            unsure["threshold"] = reply["probability"]
            reply = httpx.post(f"{server.url}/similarity/granular", json=unsure).json()
        assert "topic_agreement" in reply["evidence"]["contributions"]
        assert ask("abstract", "events", BANK)["code"] == "task_not_trained"


def test_a_second_run_embeds_nothing_and_gives_the_same_bundle(models, tmp_path, monkeypatch):
    monkeypatch.delattr(Batcher, "embed")
    again = train_bundle([load_dataset(ARTICLES)], tmp_path / "again", TrainOptions(device="cpu"))
    assert again.version == load_bundle(models / "own").version


def test_test_labels_change_nothing_that_is_fitted_or_chosen(models, tmp_path):
    data = load_dataset(ARTICLES)
    flipped = {
        task: [replace(pair, label=pair.label ^ (pair.split == "test")) for pair in pairs]
        for task, pairs in data.pairs.items()
    }
    other = train_bundle([replace(data, pairs=flipped)], tmp_path / "flipped", TrainOptions(device="cpu"))
    for task, model in load_bundle(models / "own").tasks.items():
        assert other.tasks[task].to_files() == model.to_files()
        assert other.tasks[task].settings.hybrid == model.settings.hybrid
        assert other.tasks[task].settings.paper == model.settings.paper
        assert other.tasks[task].settings.metrics["test"] != model.settings.metrics["test"]


def test_base_keeps_the_task_without_labels(tmp_path):
    bundle = train_bundle([load_dataset(PAIRS)], tmp_path / "own", TrainOptions(base="news", device="cpu"))
    shipped = load_bundle(find_bundle("news"))
    assert bundle.tasks["abstract"].to_files() == shipped.tasks["abstract"].to_files()
    assert [source.name for source in bundle.tasks["granular"].settings.sources] == ["pairs"]


@pytest.mark.parametrize(("asked", "recorded"), [(16, 16), (500, 32)])
def test_the_window_for_long_articles_is_never_the_wider_one(tmp_path, asked, recorded):
    options = TrainOptions(max_tokens=32, long_tokens=asked, device="cpu")
    settings = train_bundle([load_dataset(PAIRS)], tmp_path / "own", options).task("granular").settings
    assert (settings.hybrid.max_tokens, settings.hybrid.long_tokens) == (32, recorded)
    assert settings.paper.long_tokens is None


def test_another_encoder_and_topic_pairs_without_topic_labels(tmp_path, make_client):
    from sentence_transformers import SentenceTransformer

    SentenceTransformer(DEFAULT_ENCODER.name, device="cpu").save(str(tmp_path / "encoder"))
    data = load_dataset(ARTICLES)
    unlabelled = Dataset(
        "pairs", [replace(each, topic=None) for each in data.documents], {"abstract": data.pairs["abstract"]}
    )
    options = TrainOptions(encoder=str(tmp_path / "encoder"), device="cpu")
    bundle = train_bundle([unlabelled], tmp_path / "models/own", options)
    assert (bundle.encoder.onnx, bundle.encoder.dimension) == (None, 384)
    with closing(Engine.from_settings(Settings(models=tmp_path / "models", device="cpu"))) as engine:
        reply = (
            make_client(engine)
            .post("/similarity/abstract", json={"a": FERRY, "b": FERRY, "model": "own"})
            .json()
        )
    assert (reply["similar"], reply["topics"]) == (True, None)


def test_evaluate_keeps_to_the_held_out_part_and_enforces_floors(models, tmp_path):
    floors = tmp_path / "floors.json"
    floors.write_text(
        json.dumps(
            {"granular/methods/hybrid/mean/macro_f1": 1.01, "absent": 0, "abstract/methods/paper/brier": 0}
        )
    )
    result = run_cli(
        "evaluate", models / "own", ARTICLES, "--json", "--views", "--floors", floors, "--device", "cpu"
    )
    figures = json.loads(result.stdout)["granular"]
    recorded = load_bundle(models / "own").tasks["granular"].settings.metrics
    assert figures["methods"]["hybrid"]["sets"]["articles"]["pairs"] == len(
        load_dataset(ARTICLES).pairs_in("granular", "test")
    )
    assert figures["methods"]["paper"]["mean"]["macro_f1"] == recorded["paper_test"]["tuned"]["articles"]
    assert figures["views"]["html"]["hybrid"]["mean"] == figures["methods"]["hybrid"]["mean"]
    assert result.returncode == 1
    assert result.stderr.endswith("under 1.01; absent was not measured\n")


def test_the_report_stands_alone_and_quotes_text_as_text(tmp_path):
    data = load_dataset(PAIRS)
    pairs = [
        replace(pair, a=replace(pair.a, id="<script>"), label=not pair.label)
        if pair.split == "valid"
        else pair
        for pair in data.pairs["granular"]
    ]
    train_bundle(
        [Dataset("<script>", data.documents, {"granular": pairs})],
        tmp_path / "own",
        TrainOptions(device="cpu"),
    )
    page = (tmp_path / "own/report.html").read_text(encoding="utf-8")
    assert page.count("<svg") == 4
    assert "[&lt;script&gt;]" in page
    assert not re.search("<script|src=|href=", page)
    assert not (find_bundle("news") / "report.html").exists()


def test_saving_replaces_only_a_bundle_and_never_half_of_one(models, tmp_path):
    out = shutil.copytree(models / "own", tmp_path / "own")
    (out / "README.md").write_text("my notes")
    with pytest.raises(TypeError):
        write_bundle(out, {"manifest.json": b"{}", "granular/hybrid.ubj": None})
    assert load_bundle(out).version == load_bundle(models / "own").version
    write_bundle(out, {"manifest.json": b"{}"})
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["README.md", "manifest.json", "own"]
    with pytest.raises(InputError, match="not a bundle"):
        write_bundle(tmp_path, {})
