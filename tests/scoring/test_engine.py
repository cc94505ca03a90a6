"""Which models load when, with copies of a stored bundle as the shipped ones and stand-in encoders."""

import shutil
import time
from contextlib import ExitStack, closing
from dataclasses import replace
from threading import Event

import pytest
from typer.testing import CliRunner

from samestory.cli.main import build_cli
from samestory.encoding.encoder import WORLD_ENCODER
from samestory.errors import NotFoundError, SamestoryError, SetupError, UnavailableError
from samestory.scoring import late_model
from samestory.scoring.bundles import catalogue
from samestory.scoring.bundles.bundle import load_bundle
from samestory.scoring.engine import Engine
from samestory.settings import Settings
from samestory_training.fitting.bundles import bundle_files, write_bundle
from tests.articles import BANK, FERRY
from tests.encoders import RELEASED_BUNDLE, StandInEncoder, random_delta
from tests.servers import wait_for


class Hub:
    """Opens stand-ins. The multilingual one can be held up, or made to fail."""

    def __init__(self):
        self.asked, self.encoders = [], {}
        self.gate, self.is_down = Event(), False
        self.gate.set()

    def __call__(self, spec, *args, **kwargs):
        self.asked.append(spec)
        if spec == WORLD_ENCODER:
            assert self.gate.wait(60)
            if self.is_down:
                raise SetupError("encoder_unavailable", "no route to the hub")
        return self.encoders.setdefault(spec, StandInEncoder())


@pytest.fixture
def hub(tmp_path, monkeypatch):
    shutil.copytree(RELEASED_BUNDLE, tmp_path / "shipped/news")
    write_bundle(tmp_path / "shipped/world", bundle_files(WORLD_ENCODER, load_bundle(RELEASED_BUNDLE).tasks))
    monkeypatch.setattr(catalogue, "shipped_models", lambda: tmp_path / "shipped")
    hub = Hub()
    monkeypatch.setattr("samestory.scoring.engine.open_encoder", hub)
    monkeypatch.setattr("samestory.encoding.backends.open_encoder", hub)
    return hub


@pytest.fixture
def start(hub):
    with ExitStack() as stack:
        yield lambda wait=False, **settings: stack.enter_context(
            closing(Engine.from_settings(Settings(**settings), wait))
        )


def refusal(engine, name="world"):
    try:
        engine.scorer(name)
    except UnavailableError as error:
        return error
    return None


def test_an_unused_model_is_not_even_read(start, hub, tmp_path):
    (tmp_path / "shipped/world/granular/hybrid.ubj").unlink()
    engine = start()
    assert engine.names == ["auto", "news", "world"]
    assert (list(engine.scorers), engine.device("world")) == (["news"], None)
    assert engine.is_alive() and engine.encoders_work() and WORLD_ENCODER not in hub.asked


def test_a_bundle_is_had_without_its_encoder(start, hub):
    engine = start()
    assert engine.bundle("world").encoder == WORLD_ENCODER
    assert WORLD_ENCODER not in hub.asked
    for ask in (engine.bundle, engine.scorer):
        with pytest.raises(NotFoundError, match="news, world"):
            ask("globe")


def test_a_server_answers_503_while_it_loads_a_model_once(start, hub, make_client):
    hub.gate.clear()
    client = make_client(start())

    def ask(model):
        return client.post("/similarity/granular", json={"a": FERRY, "b": BANK, "model": model})

    for reply in (ask("world"), ask("world")):
        assert (reply.status_code, reply.json()["code"]) == (503, "not_ready")
        assert int(reply.headers["Retry-After"]) > 0
    others = (ask("news"), client.get("/ready"), client.get("/health"), client.get("/info"))
    assert [reply.status_code for reply in others] == [200] * 4
    hub.gate.set()
    wait_for(lambda: ask("world").status_code == 200)
    assert hub.asked.count(WORLD_ENCODER) == 1


def test_auto_waits_for_world_only_so_long(start, hub, make_client, monkeypatch):
    client = make_client(start())

    def ask():
        reply = client.post("/similarity/granular", json={"a": "Пожар на складе", "b": BANK}).json()
        return reply["model"]["name"], "model_unavailable" in [each["code"] for each in reply["warnings"]]

    hub.gate.clear()
    with monkeypatch.context() as patch:
        patch.setattr(late_model, "_PATIENCE_SECONDS", 0.05)
        assert ask() == ("news", True)
    hub.gate.set()
    assert ask() == ("world", False)


def test_a_failed_download_is_reported_and_tried_again_later(start, hub, monkeypatch, caplog):
    hub.is_down = True
    monkeypatch.setattr(late_model.logger, "handlers", [caplog.handler])
    engine = start()
    wait_for(lambda: "encoder_unavailable" in refusal(engine).detail)
    assert "no route to the hub" in caplog.text
    hub.is_down = False
    assert (refusal(engine).code, hub.asked.count(WORLD_ENCODER)) == ("not_ready", 1)
    assert engine.is_alive()
    monkeypatch.setattr(late_model, "monotonic", lambda: time.monotonic() + late_model.RETRY_SECONDS)
    wait_for(lambda: refusal(engine) is None)


def test_a_command_waits_for_the_model_or_fails_with_the_cause(start, hub):
    engine, hub.is_down = start(wait=True), True
    with pytest.raises(SetupError, match="no route"):
        engine.scorer("world")
    hub.is_down = False
    assert engine.scorer("world").bundle.name == "world"


def test_preloaded_and_own_models_are_ready_at_start(start, tmp_path):
    assert list(start(preload="world, news").scorers) == ["news", "world"]
    assert list(start(models=tmp_path / "shipped/world").scorers) == ["news", "world"]
    with pytest.raises(SamestoryError, match=r"'globe'.*news, world"):
        start(preload="globe")


def test_bundles_share_an_encoder_and_only_a_delta_adds_one(start, hub, tmp_path):
    stored = load_bundle(RELEASED_BUNDLE)
    events = stored.task("granular")
    settings = events.settings.model_copy(update={"fine_tuned": True})
    tasks = {**stored.tasks, "granular": replace(events, settings=settings, delta=random_delta(384))}
    for name in ("one", "two"):
        renamed = stored.encoder.model_copy(update={"name": name})
        write_bundle(tmp_path / "own" / name, bundle_files(renamed, tasks))
    engine = start(models=tmp_path / "own")
    assert list(engine.scorers) == ["news", "one", "two"]
    assert [spec.delta for spec in hub.asked] == [None, random_delta(384)]


def test_a_device_that_stays_broken_ends_liveness(start, hub, make_client):
    engine = start()
    client = make_client(engine)
    [encoder] = hub.encoders.values()
    encoder.fails = lambda texts: RuntimeError("device-side assert")
    assert client.post("/similarity/granular", json={"a": FERRY, "b": BANK}).status_code == 503
    assert not engine.is_alive() and client.get("/health").status_code == 503
    encoder.fails = lambda texts: None
    assert engine.encoders_work() and engine.is_alive()


@pytest.mark.parametrize(("names", "fetched"), [([], 2), (["world"], 1)])
def test_download_fetches_the_named_encoders_or_all(hub, names, fetched):
    result = CliRunner().invoke(build_cli("download"), ["download", *names])
    assert (result.exit_code, len(hub.asked), hub.asked[-1]) == (0, fetched, WORLD_ENCODER)
    assert f"world: {WORLD_ENCODER.name} is ready" in result.stdout


def test_download_checks_every_name_before_it_fetches(hub):
    result = CliRunner().invoke(build_cli("download"), ["download", "world", "globe"])
    assert (result.exception.code, hub.asked) == ("unknown_model", [])
