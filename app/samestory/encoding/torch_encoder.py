"""The sentence-transformers back end: CUDA, MPS or CPU, and any encoder."""

from collections.abc import Sequence
from typing import Any

import torch
from sentence_transformers import SentenceTransformer

from samestory.encoding.delta import Delta
from samestory.encoding.encoder import EncoderSpec, Vectors, Weights, unit_length
from samestory.encoding.hub import fetch
from samestory.errors import SetupError

_CPU_BATCH_TOKENS = 2048
_GPU_BATCH_TOKENS = 32_768


class TorchEncoder:
    streams = 1

    def __init__(self, spec: EncoderSpec, device: str, half: bool, threads: int) -> None:
        on_cpu = device == "cpu"
        half = half and not on_cpu
        torch.set_num_threads(threads)
        self.device = f"{device} (torch, {'fp16' if half else 'fp32'})"
        self.batch_tokens = _CPU_BATCH_TOKENS if on_cpu else _GPU_BATCH_TOKENS
        self._model = load_model(spec, device, half)

    def encode(self, texts: Sequence[str], max_tokens: int) -> Vectors:
        self._model.max_seq_length = max_tokens
        try:
            encoded = self._model.encode(list(texts), batch_size=len(texts), show_progress_bar=False)
            return unit_length(encoded.astype("float32"))
        except torch.OutOfMemoryError:
            pass  # the batch's tensors live as long as this error does
        torch.cuda.empty_cache()
        raise MemoryError("the device is out of memory")


class _Pooling(torch.nn.Module):
    def __init__(self, first_token: bool) -> None:
        super().__init__()
        self._first_token = first_token

    def forward(self, features: dict[str, Any]) -> dict[str, Any]:
        hidden, mask = features["token_embeddings"].float(), features["attention_mask"][..., None]
        pooled = hidden[:, 0] if self._first_token else (hidden * mask).sum(dim=1) / mask.sum(dim=1)
        return {**features, "sentence_embedding": pooled}


def best_gpu() -> str | None:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else None


def load_model(spec: EncoderSpec, device: str, half: bool = False) -> Any:
    """A SentenceTransformer with the spec's pooling and delta."""
    if spec.torch.pooling != "as_published" and spec.torch.revision:
        # The CPU back end caches all else. Without this file, transformers would guess the tokenizer's kind.
        fetch(spec.torch, "tokenizer_config.json")
    model = load_published(spec.torch).float()
    if spec.torch.pooling != "as_published":
        model = SentenceTransformer(modules=[model[0], _Pooling(spec.torch.pooling == "cls")], device="cpu")
    if spec.delta:
        _apply(spec.delta, model[0].auto_model)
    try:
        return model.to(device, torch.float16 if half else torch.float32)
    except (RuntimeError, AssertionError) as error:  # torch asserts when built without CUDA
        raise SetupError(
            "device_unavailable", f"torch cannot use the device {device}; try --device cpu"
        ) from error


def _apply(delta: Delta, transformer: Any) -> None:
    if transformer.config.model_type == "bert":
        layers = transformer.encoder.layer
        kept = [layers[each] for each in delta.kept_layers(len(layers))]
        transformer.encoder.layer, transformer.config.num_hidden_layers = torch.nn.ModuleList(kept), len(kept)
    delta.add_to({name: each.detach().numpy() for name, each in transformer.named_parameters()})


def load_published(weights: Weights) -> Any:
    failure: Exception | None = None
    for offline in (True, False):
        try:
            return SentenceTransformer(
                weights.repository, revision=weights.revision, device="cpu", local_files_only=offline
            )
        except Exception as error:  # the hub, its HTTP client and transformers share no base class
            failure = error
    raise SetupError(
        "encoder_unavailable",
        f"the encoder {weights.repository} is not a usable folder, is not cached and could not be downloaded "
        f"({type(failure).__name__}); check its name and the access to huggingface.co",
    ) from failure
