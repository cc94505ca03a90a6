"""Turns the name or folder of any sentence-transformers encoder into a pinned spec."""

from pathlib import Path
from typing import get_args

import numpy as np
from huggingface_hub import try_to_load_from_cache

from samestory.encoding.encoder import EncoderSpec, Pooling, Vectors, Weights, unit_length
from samestory.encoding.onnx_encoder import OnnxEncoder
from samestory.encoding.torch_encoder import load_published
from samestory.errors import SetupError

_LONGEST_WINDOW = 512
_SAMPLE = ["Fog", " Inés Muñárriz WINS in 東京,\nby 2.5 points. "]


def describe_encoder(name: str) -> EncoderSpec:
    is_folder = Path(name).is_dir()
    weights = Weights(
        repository=str(Path(name).resolve()) if is_folder else name, revision=None, pooling="as_published"
    )
    model = load_published(weights).float()
    vectors = unit_length(model.encode(_SAMPLE, show_progress_bar=False))
    spec = EncoderSpec(
        name=name,
        dimension=vectors.shape[1],
        max_tokens=min(model.max_seq_length or _LONGEST_WINDOW, _LONGEST_WINDOW),
        torch=weights if is_folder else _pinned(name),
    )
    return _freed_from_torch(spec, vectors) or spec


def _pinned(name: str) -> Weights:
    """The library looks for a name without an owner under its own."""
    for repository in (f"sentence-transformers/{name}", name) if "/" not in name else (name,):
        if isinstance(config := try_to_load_from_cache(repository, "config.json"), str):
            return Weights(repository=repository, revision=Path(config).parent.name, pooling="as_published")
    raise SetupError(
        "encoder_unavailable",
        f"the revision of {name} is not in the Hugging Face cache, so a bundle cannot pin it; "
        "give its full name or a folder, and leave SENTENCE_TRANSFORMERS_HOME unset",
    )


def _freed_from_torch(spec: EncoderSpec, vectors: Vectors) -> EncoderSpec | None:
    """The spec with its pooling spelt out, if ONNX Runtime then gives the same vectors."""
    for pooling in get_args(Pooling):
        plain = spec.model_copy(update={"torch": spec.torch.model_copy(update={"pooling": pooling})})
        try:
            own = OnnxEncoder(plain, 1).encode(_SAMPLE, spec.max_tokens)
        except SetupError:
            return None
        if own.shape == vectors.shape and np.allclose(own, vectors, atol=1e-4):
            return plain
    return None
