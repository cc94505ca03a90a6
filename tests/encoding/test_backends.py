import json
import re
import weakref
from pathlib import Path

import numpy as np
import pytest
import torch

from samestory.cpus import usable_cpus
from samestory.encoding import backends
from samestory.encoding.backends import open_encoder
from samestory.encoding.describing import describe_encoder
from samestory.encoding.encoder import DEFAULT_ENCODER, WORLD_ENCODER, window
from samestory.encoding.hub import fetch, reading
from samestory.encoding.onnx_models import ExportedModel
from samestory.encoding.torch_encoder import best_gpu
from samestory.errors import SamestoryError
from samestory.scoring.bundles.bundle import load_bundle
from tests.articles import FERRY
from tests.encoders import RELEASED_BUNDLE, random_delta

TEXTS = ["Fog", "Inés Muñárriz wins in São Brélio 東京", FERRY["text"], FERRY["text"] * 9]


@pytest.fixture(scope="module")
def onnx():
    return open_encoder(DEFAULT_ENCODER, "cpu")


@pytest.fixture(scope="module")
def torch_encoder():
    return open_encoder(DEFAULT_ENCODER, best_gpu() or "torch-cpu")


@pytest.mark.parametrize("max_tokens", [32, 256])
def test_the_back_ends_agree(onnx, torch_encoder, max_tokens):
    np.testing.assert_allclose(
        onnx.encode(TEXTS, max_tokens), torch_encoder.encode(TEXTS, max_tokens), atol=1e-4
    )


def test_the_export_that_released_bundles_name_gives_the_same_vectors(onnx):
    released = open_encoder(load_bundle(RELEASED_BUNDLE).encoder, "cpu")
    assert isinstance(released._model, ExportedModel)
    np.testing.assert_allclose(released.encode(TEXTS, 256), onnx.encode(TEXTS, 256), atol=1e-5)


def test_the_multilingual_encoder_agrees_too_and_joins_translations():
    texts = ["The bank raises interest rates", "银行提高利率", " Банк повышает ставки\n", "٢٠٢٤", *TEXTS]
    vectors = open_encoder(WORLD_ENCODER, "cpu").encode(texts, 64)
    np.testing.assert_allclose(vectors, open_encoder(WORLD_ENCODER, "torch-cpu").encode(texts, 64), atol=1e-4)
    assert vectors[0] @ vectors[1] > 0.6 > vectors[0] @ vectors[4]


def test_torch_does_not_guess_at_what_the_cpu_left_uncached(tmp_path, monkeypatch):
    folder = f"models--{WORLD_ENCODER.name.replace('/', '--')}/snapshots/{WORLD_ENCODER.torch.revision}"
    (tmp_path / folder).mkdir(parents=True)
    for name in ("config.json", "model.safetensors", "tokenizer.json"):
        (tmp_path / folder / name).symlink_to(fetch(WORLD_ENCODER.torch, name))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(SamestoryError, match="samestory download"):
        open_encoder(WORLD_ENCODER, "torch-cpu")


def test_the_advice_for_a_damaged_file_names_the_blob_that_snapshots_share(tmp_path, monkeypatch):
    weights = DEFAULT_ENCODER.torch
    model = tmp_path / f"models--{weights.repository.replace('/', '--')}"
    (snapshot := model / "snapshots" / weights.revision).mkdir(parents=True)
    (shared := tmp_path / "shared-blob").write_text("{")
    (model / "blob").symlink_to(shared)
    (snapshot / "config.json").symlink_to(model / "blob")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(SamestoryError) as caught, reading(weights, "config.json") as path:
        json.loads(path.read_text())
    Path(re.search(r"delete (\S+)", caught.value.detail)[1]).unlink()
    assert not shared.exists()
    with pytest.raises(SamestoryError, match="is not cached"):
        fetch(weights, "config.json")


@pytest.mark.parametrize("base", [DEFAULT_ENCODER, WORLD_ENCODER])
def test_int8_stays_close_and_a_vector_ignores_its_companions(base):
    spec = base.with_delta(random_delta(base.dimension))
    texts = [*TEXTS, "Rain", "Fog closes the port", "Snow closes the pass", "Fire closes the road"]
    encoder = open_encoder(spec, "cpu", int8="on")
    together = encoder.encode(texts, 64)
    assert 0.98 < (together * open_encoder(spec, "cpu").encode(texts, 64)).sum(axis=1).min() < 0.99999
    np.testing.assert_array_equal(together, [encoder.encode([text], 64)[0] for text in texts])


def test_int8_is_chosen_by_the_processor_and_only_for_encoders_known_to_bear_it(monkeypatch):
    other = DEFAULT_ENCODER.torch.model_copy(update={"repository": "some/other"})
    other, released = (
        DEFAULT_ENCODER.model_copy(update={"torch": other}),
        load_bundle(RELEASED_BUNDLE).encoder,
    )
    assert "baseline" in np.show_config(mode="dicts")["SIMD Extensions"]
    for simd, is_faster in [
        ({"baseline": ["X86_V2"], "found": ["X86_V3"], "not found": ["X86_V4"]}, True),
        ({"baseline": ["SSE2"], "found": ["AVX", "AVX2"]}, True),
        ({"baseline": ["NEON", "ASIMD", "ASIMDDP"]}, True),
        ({"baseline": ["X86_V2"], "not found": ["X86_V3"]}, False),
        ({"baseline": ["NEON", "ASIMD"], "not found": ["ASIMDDP"]}, False),
    ]:
        monkeypatch.setattr(np, "show_config", lambda mode, simd=simd: {"SIMD Extensions": simd})
        assert backends.uses_int8(DEFAULT_ENCODER, "cpu", "auto") == is_faster
        assert backends.uses_int8(other, "cpu", "on")
        assert not backends.uses_int8(other, "cpu", "auto")
        assert not backends.uses_int8(released, "cpu", "on")
        assert not backends.uses_int8(DEFAULT_ENCODER, "cpu", "off")
        assert not backends.uses_int8(DEFAULT_ENCODER, "torch-cpu", "on")


@pytest.mark.skipif(best_gpu() is None, reason="needs a GPU")
@pytest.mark.parametrize(("half", "tolerance"), [(False, 1e-3), (True, 1e-2)])
@pytest.mark.parametrize("base", [DEFAULT_ENCODER, WORLD_ENCODER])
def test_a_gpu_agrees_with_the_cpu_on_a_fine_tuned_encoder(base, half, tolerance):
    spec = base.with_delta(random_delta(base.dimension))
    on_gpu = open_encoder(spec, best_gpu(), half).encode(TEXTS, 64)
    np.testing.assert_allclose(on_gpu, open_encoder(spec, "cpu").encode(TEXTS, 64), atol=tolerance)


def test_a_short_name_is_pinned_like_a_full_one():
    spec = describe_encoder("all-MiniLM-L6-v2")
    assert spec.torch.repository == "sentence-transformers/all-MiniLM-L6-v2"
    assert re.fullmatch("[0-9a-f]{40}", spec.torch.revision)


def test_cutting_before_tokenising_changes_nothing(onnx):
    whole, cut = onnx.encode([TEXTS[3], window(TEXTS[3], 48)], 48)
    np.testing.assert_allclose(whole, cut, atol=1e-6)


def test_torch_frees_a_full_device_and_reports_a_memory_error(torch_encoder, monkeypatch):
    tensors, held_when_emptied = [], []

    def full(*args, **kwargs):
        activations = torch.zeros(8)
        tensors.append(weakref.ref(activations))
        raise torch.OutOfMemoryError

    monkeypatch.setattr(torch_encoder._model, "encode", full)
    monkeypatch.setattr(torch.cuda, "empty_cache", lambda: held_when_emptied.append(tensors[0]() is not None))
    with pytest.raises(MemoryError):
        torch_encoder.encode(TEXTS, 32)
    assert held_when_emptied == [False]


@pytest.mark.parametrize(("device", "code"), [("tpu", "unknown_device"), ("cuda:99", "device_unavailable")])
def test_unusable_devices(device, code):
    with pytest.raises(SamestoryError) as caught:
        open_encoder(DEFAULT_ENCODER, device)
    assert caught.value.code == code


def test_without_torch_auto_is_onnx_and_other_encoders_name_the_extra(monkeypatch):
    monkeypatch.setattr(backends, "_has_torch", lambda: False)
    assert open_encoder(DEFAULT_ENCODER).device == "cpu (onnxruntime)"
    with pytest.raises(SamestoryError, match=r"\.\[torch\]"):
        backends.resolve_encoder("intfloat/e5-small-v2")


@pytest.mark.parametrize(
    ("files", "cpus"),
    [
        ({"cpu.max": "max 100000"}, 16),
        ({"cpu.max": "250000 100000"}, 3),
        ({"pod/cpu.max": "200000 100000", "pod/app/cpu.max": "max 100000"}, 2),
        ({"cpu/cpu.cfs_quota_us": "50000", "cpu/cpu.cfs_period_us": "100000"}, 1),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 16),
    ],
)
def test_cgroup_quotas_limit_the_cpus(tmp_path, monkeypatch, files, cpus):
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(16), raising=False)
    for name, text in {**files, "own": "0::/pod/app"}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert usable_cpus(tmp_path, tmp_path / "own") == cpus
