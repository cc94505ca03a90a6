"""The two kinds of transformer that ONNX Runtime runs: a published export, and BERT from plain weights."""

import json
import struct
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from samestory.encoding.bert_graph import BertGraph
from samestory.encoding.delta import Delta
from samestory.encoding.encoder import Vectors, Weights
from samestory.encoding.graphs import PROVIDERS, session_options
from samestory.encoding.hub import reading
from samestory.encoding.runtime import onnxruntime
from samestory.encoding.tokenizer import Ids
from samestory.errors import SetupError

_WORD_TABLE = "embeddings.word_embeddings.weight"
_LAYER = "encoder.layer."
_PLAIN_BERT = {"model_type": "bert", "hidden_act": "gelu", "position_embedding_type": "absolute"}


class ExportedModel:
    def __init__(self, weights: Weights) -> None:
        with reading(weights, "onnx/model.onnx") as path:
            self._session = onnxruntime.InferenceSession(str(path), session_options(), PROVIDERS)

    def hidden_states(self, ids: Ids) -> Vectors:
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return np.asarray(self._session.run(None, inputs)[0])


class BertModel:
    """The table of word vectors, most of a small encoder, stays on disk and is shared by all processes."""

    def __init__(self, weights: Weights, delta: Delta | None, int8: bool) -> None:
        config = _bert_config(weights)
        with reading(weights, "model.safetensors") as path:
            tensors = _all_but_the_table(path)
            if delta:
                kept = delta.kept_layers(config["num_hidden_layers"])
                tensors, config["num_hidden_layers"] = _with_layers(tensors, kept), len(kept)
                delta.add_to(tensors)
            self._words = _mapped_table(path)
            first_segment = tensors["embeddings.token_type_embeddings.weight"][0]
            self._positions = tensors["embeddings.position_embeddings.weight"] + first_segment
            self._session = BertGraph(config, tensors, int8).session()

    def hidden_states(self, ids: Ids) -> Vectors:
        embedded = self._words[ids] + self._positions[: ids.shape[1]]
        return np.asarray(self._session.run(None, {"input": embedded})[0])


def _bert_config(weights: Weights) -> dict[str, Any]:
    with reading(weights, "config.json") as path:
        config: dict[str, Any] = json.loads(path.read_bytes())
    if any(config.get(name, value) != value for name, value in _PLAIN_BERT.items()):
        raise SetupError(
            "encoder_unsupported", f"the encoder {weights.repository} is no BERT; use --device torch-cpu"
        )
    return config


def _all_but_the_table(path: Path) -> dict[str, Vectors]:
    with safe_open(path, "numpy") as file:
        names = set(file.keys()) - {_WORD_TABLE}
        return {name: file.get_tensor(name).astype(np.float32, copy=False) for name in names}


def _with_layers(tensors: dict[str, Vectors], kept: list[int]) -> dict[str, Vectors]:
    return {name: tensor for name, tensor in tensors.items() if not name.startswith(_LAYER)} | {
        name.replace(f"{_LAYER}{layer}.", f"{_LAYER}{place}."): tensor
        for place, layer in enumerate(kept)
        for name, tensor in tensors.items()
        if name.startswith(f"{_LAYER}{layer}.")
    }


def _mapped_table(path: Path) -> NDArray[Any]:
    """The safetensors library only hands out copies."""
    with path.open("rb") as file:
        (header_size,) = struct.unpack("<Q", file.read(8))
        table = json.loads(file.read(header_size))[_WORD_TABLE]
        start = file.tell() + table["data_offsets"][0]
    kind = {"F32": "<f4", "F16": "<f2"}[table["dtype"]]
    return np.asarray(np.memmap(path, kind, "r", start, tuple(table["shape"])))
