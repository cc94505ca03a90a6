"""The CPU back end: ONNX Runtime, as one single-threaded stream a core over one copy of the weights."""

import json
from collections.abc import Sequence

import numpy as np

from samestory.encoding.encoder import EncoderSpec, Pooling, Vectors, Weights, unit_length
from samestory.encoding.hub import reading
from samestory.encoding.onnx_models import BertModel, ExportedModel
from samestory.encoding.tokenizer import shared_tokenizer
from samestory.errors import SetupError
from samestory.memory import return_freed_memory

_TOKENS_PER_RUN = 512  # more are no faster on a CPU, and the arena never gives their memory back
_PUBLISHED_MODES: dict[str, Pooling] = {
    "mean": "mean",
    "mean_tokens": "mean",
    "cls": "cls",
    "cls_token": "cls",
}


class OnnxEncoder:
    batch_tokens = 2048  # so that several texts have each length

    def __init__(self, spec: EncoderSpec, streams: int, int8: bool = False) -> None:
        self.device = "cpu (onnxruntime, int8)" if int8 else "cpu (onnxruntime)"
        self.streams = streams
        weights = spec.export or spec.torch
        self._pooling = (
            _published_pooling(spec.torch) if weights.pooling == "as_published" else weights.pooling
        )
        self._model = ExportedModel(weights) if spec.export else BertModel(weights, spec.delta, int8)
        self._tokenizer = shared_tokenizer(weights)
        return_freed_memory()  # loading passes the weights through copies

    def encode(self, texts: Sequence[str], max_tokens: int) -> Vectors:
        pooled: dict[int, Vectors] = {}
        for places, ids in self._tokenizer.by_length(texts, max_tokens, _TOKENS_PER_RUN):
            hidden = self._model.hidden_states(ids)
            pooled.update(
                zip(places, hidden[:, 0] if self._pooling == "cls" else hidden.sum(axis=1), strict=True)
            )
        return unit_length(np.array([pooled[place] for place in range(len(texts))]))


def _published_pooling(weights: Weights) -> Pooling:
    with reading(weights, "modules.json") as path:
        modules = {
            module["type"].rpartition(".")[2]: module["path"] for module in json.loads(path.read_bytes())
        }
    if modules.keys() - {"Normalize"} == {"Transformer", "Pooling"}:
        with reading(weights, f"{modules['Pooling']}/config.json") as path:
            config = json.loads(path.read_bytes())
        flags = [name for name, is_set in config.items() if name.startswith("pooling_mode_") and is_set]
        mode = str(config.get("pooling_mode") or "+".join(flags).removeprefix("pooling_mode_"))
        if mode in _PUBLISHED_MODES:
            return _PUBLISHED_MODES[mode]
    raise SetupError(
        "encoder_unsupported",
        f"the encoder {weights.repository} pools by neither the mean nor the first token; "
        "use --device torch-cpu",
    )
