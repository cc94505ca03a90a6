"""Deltas, pooling and damaged files, on a tiny encoder."""

import json
from itertools import combinations

import numpy as np
import pytest

from samestory.encoding import backends
from samestory.encoding.backends import open_encoder, resolve_encoder
from samestory.encoding.delta import Delta
from samestory.encoding.encoder import DEFAULT_ENCODER, WORLD_ENCODER, EncoderSpec, Weights
from samestory.errors import SetupError
from tests.encoders import random_delta, save_tiny_encoder

TEXTS = ["Fog", "A ferry ran aground off Kirkwall on Monday", "Rates rise by 2 points"]
EXPORT = {"repository": "Xenova/all-MiniLM-L6-v2", "revision": "751bff37182d3f1213fa05d7196b954e230abad9"}


@pytest.fixture
def spec(tmp_path):
    return resolve_encoder(str(save_tiny_encoder(tmp_path)))


def vectors_of(spec, device="cpu"):
    return open_encoder(spec, device).encode(TEXTS, 32)


def test_both_back_ends_apply_a_delta_and_leave_the_files_alone(spec):
    base, tuned = vectors_of(spec), vectors_of(spec.with_delta(random_delta(32)))
    assert np.abs(tuned - base).max() > 0.05
    np.testing.assert_allclose(vectors_of(spec.with_delta(random_delta(32)), "torch-cpu"), tuned, atol=1e-5)
    np.testing.assert_allclose(vectors_of(spec, "torch-cpu"), base, atol=1e-5)


def test_both_back_ends_run_the_layers_that_a_delta_keeps(spec):
    deltas = [Delta.from_factors({}, [0]), Delta.from_factors({}, [1]), random_delta(32, kept=[1, 0])]
    found = [vectors_of(spec.with_delta(each)) for each in (*deltas, random_delta(32), None)]
    assert all(np.abs(one - other).max() > 0.01 for one, other in combinations(found, 2))
    for delta, vectors in zip(deltas, found, strict=False):
        np.testing.assert_allclose(vectors_of(spec.with_delta(delta), "torch-cpu"), vectors, atol=1e-5)


@pytest.mark.parametrize("device", ["cpu", "torch-cpu"])
@pytest.mark.parametrize(
    "delta",
    [random_delta(48), random_delta(32, kept=[0, 2]), random_delta(32, kept=[1]), Delta(b"not tensors")],
)
def test_a_delta_of_another_encoder_is_refused(spec, delta, device):
    with pytest.raises(SetupError, match="delta does not fit"):
        open_encoder(spec.with_delta(delta), device)


def test_a_spec_is_known_by_its_content_and_dumped_without_its_delta():
    tuned = DEFAULT_ENCODER.with_delta(random_delta(384))
    others = [DEFAULT_ENCODER, WORLD_ENCODER, DEFAULT_ENCODER.with_delta(random_delta(384, seed=1))]
    assert len({tuned, DEFAULT_ENCODER.with_delta(random_delta(384))}) == 1
    assert len({each.fingerprint for each in (tuned, *others)}) == 4
    assert tuned.model_copy(update={"name": "mine"}).fingerprint == tuned.fingerprint
    assert EncoderSpec.model_validate_json(tuned.model_dump_json()) == DEFAULT_ENCODER


@pytest.mark.parametrize(("pooling", "needs_torch"), [("mean", False), ("cls", False), ("max", True)])
def test_a_plain_bert_of_the_users_is_served_without_torch(tmp_path, monkeypatch, pooling, needs_torch):
    spec = resolve_encoder(str(save_tiny_encoder(tmp_path, pooling)))
    published = vectors_of(spec, "torch-cpu")
    monkeypatch.setattr(backends, "_has_torch", lambda: False)
    if needs_torch:
        with pytest.raises(SetupError, match=r"\.\[torch\]"):
            vectors_of(spec)
    else:
        np.testing.assert_allclose(vectors_of(spec), published, atol=1e-5)


def test_an_export_is_pooled_as_the_manifest_says(tmp_path):
    def exported(pooling, torch=DEFAULT_ENCODER.torch):
        return DEFAULT_ENCODER.model_copy(update={"torch": torch, "onnx": Weights(**EXPORT, pooling=pooling)})

    def published_with(pooling):
        (tmp_path / pooling).mkdir()
        folder = save_tiny_encoder(tmp_path / pooling, pooling)
        return exported(
            "as_published", Weights(repository=str(folder), revision=None, pooling="as_published")
        )

    mean, first_token = vectors_of(exported("mean")), vectors_of(exported("cls"))
    assert np.abs(mean - first_token).max() > 0.05
    np.testing.assert_array_equal(vectors_of(exported("as_published")), mean)
    np.testing.assert_array_equal(vectors_of(published_with("cls")), first_token)
    with pytest.raises(SetupError, match="torch-cpu"):
        vectors_of(published_with("max"))


@pytest.mark.parametrize("name", ["config.json", "model.safetensors", "tokenizer.json"])
def test_a_damaged_or_missing_file_is_named(spec, tmp_path, name):
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-40])
    with pytest.raises(SetupError, match=f"{name} is damaged"):
        vectors_of(spec)
    (tmp_path / name).unlink()
    with pytest.raises(SetupError, match=f"{name} does not exist"):
        vectors_of(spec)


def test_another_architecture_is_not_run_as_bert(spec, tmp_path):
    config = json.loads((tmp_path / "config.json").read_text())
    (tmp_path / "config.json").write_text(json.dumps({**config, "hidden_act": "relu"}))
    with pytest.raises(SetupError, match="torch-cpu"):
        vectors_of(spec)
    assert resolve_encoder(str(tmp_path)).torch.pooling == "as_published"
