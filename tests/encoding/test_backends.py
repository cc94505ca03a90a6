import numpy as np
import pytest
import torch

from app.cpus import usable_cpus
from app.encoding import backends
from app.encoding.backends import open_encoder
from app.encoding.encoder import DEFAULT_ENCODER, window
from app.encoding.torch_encoder import best_gpu
from app.errors import SamestoryError
from tests.articles import FERRY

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


def test_cutting_before_tokenising_changes_nothing(onnx):
    whole, cut = onnx.encode([TEXTS[3], window(TEXTS[3], 48)], 48)
    np.testing.assert_allclose(whole, cut, atol=1e-6)


def test_torch_reports_a_full_device_as_a_memory_error(torch_encoder, monkeypatch):
    def full(*args, **kwargs):
        raise torch.OutOfMemoryError

    monkeypatch.setattr(torch_encoder._model, "encode", full)
    with pytest.raises(MemoryError):
        torch_encoder.encode(TEXTS, 32)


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
