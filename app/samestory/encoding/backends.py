"""Chooses the back end for an encoder and a device. Each is imported only when chosen."""

import re
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from samestory.cpus import usable_cpus
from samestory.encoding.encoder import DEFAULT_ENCODER, WORLD_ENCODER, Encoder, EncoderSpec, Int8
from samestory.errors import InputError, SetupError

_DEVICE = re.compile(r"auto|cpu|torch-cpu|mps|cuda(:\d+)?")
# As NumPy names them: AVX2, before and since 2.4, and ARM's dot product.
_INT8_INSTRUCTIONS = frozenset({"AVX2", "X86_V3", "ASIMDDP"})


def open_encoder(
    spec: EncoderSpec,
    device: str = "auto",
    half: bool = False,
    threads: int | None = None,
    int8: Int8 = "off",
) -> Encoder:
    """Downloads what is not cached. Raises SetupError."""
    device, threads = choose_device(device), threads or usable_cpus()
    if runs_on_onnx(spec, device):
        from samestory.encoding.onnx_encoder import OnnxEncoder

        return OnnxEncoder(spec, threads, uses_int8(spec, device, int8))
    require_torch(f"the encoder {spec.name}" if device == "cpu" else f"the device {device}")
    from samestory.encoding.torch_encoder import TorchEncoder

    return TorchEncoder(spec, device.removeprefix("torch-"), half, threads)


def resolve_encoder(name: str) -> EncoderSpec:
    for spec in (DEFAULT_ENCODER, WORLD_ENCODER):
        if name in (spec.name, spec.name.partition("/")[2]):
            return spec
    require_torch(f"the encoder {name}")
    from samestory.encoding.describing import describe_encoder

    return describe_encoder(name)


def choose_device(device: str) -> str:
    if not _DEVICE.fullmatch(device):
        raise InputError(
            "unknown_device", f"unknown device {device!r}; use auto, cpu, cuda, cuda:N, mps or torch-cpu"
        )
    return _best_device() if device == "auto" else device


def runs_on_onnx(spec: EncoderSpec, device: str) -> bool:
    return choose_device(device) == "cpu" and (bool(spec.export) or spec.torch.pooling != "as_published")


def uses_int8(spec: EncoderSpec, device: str, wish: Int8) -> bool:
    """A published export is run as it is, which keeps the probabilities of format-1 bundles."""
    if wish == "off" or spec.export or not runs_on_onnx(spec, device):
        return False
    # Rounding ruins some encoders. These two are known to bear it.
    return wish == "on" or (spec.torch in (DEFAULT_ENCODER.torch, WORLD_ENCODER.torch) and _int8_is_faster())


def _int8_is_faster() -> bool:
    simd: Any = np.show_config(mode="dicts")["SIMD Extensions"]
    return not _INT8_INSTRUCTIONS.isdisjoint([*simd.get("baseline", ()), *simd.get("found", ())])


def _best_device() -> str:
    if not _has_torch() or not _may_have_gpu():
        return "cpu"
    from samestory.encoding.torch_encoder import best_gpu

    return best_gpu() or "cpu"


def _may_have_gpu() -> bool:
    """A look for a driver first, because importing torch costs seconds and hundreds of megabytes."""
    drivers = ("/dev/nvidiactl", "/dev/kfd", "/dev/dxg")  # NVIDIA, AMD, WSL
    return sys.platform != "linux" or any(Path(driver).exists() for driver in drivers)


def _has_torch() -> bool:
    return find_spec("sentence_transformers") is not None


def require_torch(needer: str) -> None:
    if not _has_torch():
        raise SetupError("torch_missing", f'{needer} needs the torch extra: pip install ".[torch]"')
