"""The sentence-transformers back end: CUDA, MPS or CPU, and any encoder."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import try_to_load_from_cache
from sentence_transformers import SentenceTransformer

from app.encoding.encoder import EncoderSpec, Vectors, Weights
from app.errors import SetupError

_CPU_BATCH_TOKENS = 2048
_GPU_BATCH_TOKENS = 32_768
_LONGEST_WINDOW = 512


class TorchEncoder:
    streams = 1

    def __init__(self, weights: Weights, device: str, half: bool, threads: int) -> None:
        on_cpu = device == "cpu"
        half = half and not on_cpu
        torch.set_num_threads(threads)
        self.device = f"{device} (torch, {'fp16' if half else 'fp32'})"
        self.batch_tokens = _CPU_BATCH_TOKENS if on_cpu else _GPU_BATCH_TOKENS
        model = _load(weights.repository, weights.revision)
        try:
            self._model = model.to(device, torch.float16 if half else torch.float32)
        except (RuntimeError, AssertionError) as error:  # torch asserts when built without CUDA
            raise SetupError(
                "device_unavailable", f"torch cannot use the device {device}; try --device cpu"
            ) from error

    def encode(self, texts: Sequence[str], max_tokens: int) -> Vectors:
        self._model.max_seq_length = max_tokens
        try:
            encoded = self._model.encode(list(texts), batch_size=len(texts), show_progress_bar=False)
        except torch.OutOfMemoryError as error:
            torch.cuda.empty_cache()
            raise MemoryError("the device is out of memory") from error
        vectors = np.asarray(encoded, dtype=np.float32)
        return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12))


def best_gpu() -> str | None:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else None


def describe_encoder(name: str) -> EncoderSpec:
    """Load a sentence-transformers name or folder, and pin what was loaded."""
    is_folder = Path(name).is_dir()
    repository = str(Path(name).resolve()) if is_folder else name
    model = _load(repository, None)
    config = None if is_folder else try_to_load_from_cache(name, "config.json")
    revision = Path(config).parent.name if isinstance(config, str) else None
    return EncoderSpec(
        name=name,
        dimension=len(model.encode("news", show_progress_bar=False)),
        max_tokens=min(model.max_seq_length or _LONGEST_WINDOW, _LONGEST_WINDOW),
        torch=Weights(repository=repository, revision=revision, pooling="as_published"),
    )


def _load(repository: str, revision: str | None) -> SentenceTransformer:
    failure: Exception | None = None
    for offline in (True, False):
        try:
            return SentenceTransformer(repository, revision=revision, device="cpu", local_files_only=offline)
        except Exception as error:  # the hub, its HTTP client and transformers share no base class
            failure = error
    raise SetupError(
        "encoder_unavailable",
        f"the encoder {repository} is not a usable folder, is not cached and could not be downloaded "
        f"({type(failure).__name__}); check its name and the access to huggingface.co",
    ) from failure
