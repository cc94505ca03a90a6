"""BERT's layers as an ONNX graph that has no weights of its own, in ONNX Runtime's fused operators."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper

from app.encoding.encoder import Vectors

_FUSED = "com.microsoft"


@dataclass(frozen=True)
class Graph:
    """From `embedded` (text x token x dimension) and `lengths` (tokens a text) to the last hidden states."""

    model: bytes
    initializers: dict[str, Vectors]  # to be given to the session


def bert_graph(config: Mapping[str, Any], weights: Mapping[str, Vectors]) -> Graph:
    """`config` and `weights` are named as transformers saves them."""
    builder = _Builder(config, weights)
    hidden = builder.node("LayerNormalization", ["embedded", *builder.norm("embeddings")], domain="")
    for layer in range(config["num_hidden_layers"]):
        hidden = builder.layer(hidden, f"encoder.layer.{layer}")
    states = ["texts", "tokens", config["hidden_size"]]
    inputs = [
        helper.make_tensor_value_info("embedded", TensorProto.FLOAT, states),
        helper.make_tensor_value_info("lengths", TensorProto.INT32, ["texts"]),
    ]
    output = helper.make_tensor_value_info(hidden, TensorProto.FLOAT, states)
    placeholders = [_placeholder(name, array) for name, array in builder.initializers.items()]
    model = helper.make_model(
        helper.make_graph(builder.nodes, "bert", inputs, [output], placeholders),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)],
        ir_version=8,
    )
    return Graph(model.SerializeToString(), builder.initializers)


class _Builder:
    def __init__(self, config: Mapping[str, Any], weights: Mapping[str, Vectors]) -> None:
        self._config = config
        self._weights = weights
        self.nodes: list[NodeProto] = []
        self.initializers: dict[str, Vectors] = {}

    def layer(self, hidden: str, name: str) -> str:
        heads = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        attention = [hidden, self._joined(heads, "weight"), self._joined(heads, "bias"), "lengths"]
        attended = self.node("Attention", attention, num_heads=self._config["num_attention_heads"])
        hidden = self._output(attended, hidden, f"{name}.attention.output")
        widened, bias = self._dense(hidden, f"{name}.intermediate")
        return self._output(self.node("BiasGelu", [widened, bias]), hidden, f"{name}.output")

    def node(self, operator: str, inputs: list[str], domain: str = _FUSED, **attributes: Any) -> str:
        output = f"value_{len(self.nodes)}"
        if operator.endswith("LayerNormalization"):
            attributes["epsilon"] = self._config["layer_norm_eps"]
        self.nodes.append(helper.make_node(operator, inputs, [output], domain=domain, **attributes))
        return output

    def norm(self, name: str) -> list[str]:
        return [self._joined([f"{name}.LayerNorm"], part) for part in ("weight", "bias")]

    def _output(self, inputs: str, skipped: str, name: str) -> str:
        product, bias = self._dense(inputs, name)
        return self.node("SkipLayerNormalization", [product, skipped, *self.norm(name), bias])

    def _dense(self, inputs: str, name: str) -> tuple[str, str]:
        weight, bias = (self._joined([f"{name}.dense"], part) for part in ("weight", "bias"))
        return self.node("MatMul", [inputs, weight], domain=""), bias

    def _joined(self, layers: list[str], part: str) -> str:
        name = f"{layers[0]}.{part}"
        joined = np.concatenate([self._weights[f"{layer}.{part}"] for layer in layers])
        self.initializers[name] = np.ascontiguousarray(joined.T)
        return name


def _placeholder(name: str, array: Vectors) -> TensorProto:
    tensor = TensorProto(
        name=name, data_type=TensorProto.FLOAT, dims=array.shape, data_location=TensorProto.EXTERNAL
    )
    tensor.external_data.add(key="location", value="given-at-load-time")
    return tensor
