"""BERT's layers as a graph, for texts of one length."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from samestory.encoding.encoder import Vectors
from samestory.encoding.graphs import FUSED, Graph


class BertGraph(Graph):
    """From embedded tokens (text x token x dimension) to the last hidden states."""

    def __init__(self, config: Mapping[str, Any], tensors: Mapping[str, Vectors], int8: bool) -> None:
        """`config` and `tensors` are named as transformers saves them."""
        super().__init__(int8)
        self._tensors = tensors
        self._heads, self._epsilon = config["num_attention_heads"], config["layer_norm_eps"]
        hidden = self._norm("input", "embeddings")
        for layer in range(config["num_hidden_layers"]):
            hidden = self._layer(hidden, f"encoder.layer.{layer}")

    def _layer(self, hidden: str, name: str) -> str:
        parts = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        attended = self.node("MultiHeadAttention", self._dense(hidden, *parts), FUSED, num_heads=self._heads)
        hidden = self._output(attended, hidden, f"{name}.attention.output")
        widened = self.node("BiasGelu", self._dense(hidden, f"{name}.intermediate.dense"), FUSED)
        return self._output(widened, hidden, f"{name}.output")

    def _output(self, inputs: str, skipped: str, name: str) -> str:
        product, bias = self._dense(inputs, f"{name}.dense")
        # Ten times as fast as the fused SkipLayerNormalization.
        return self._norm(self.node("Add", [self.node("Add", [product, bias]), skipped]), name)

    def _dense(self, inputs: str, *layers: str) -> list[str]:
        """Each layer's product, and then all their biases, which the next operator adds."""
        products = self.products(inputs, *(self._tensors[f"{layer}.weight"].T for layer in layers))
        return [*products, self.weight(np.concatenate([self._tensors[f"{layer}.bias"] for layer in layers]))]

    def _norm(self, inputs: str, name: str) -> str:
        weights = [self.weight(self._tensors[f"{name}.LayerNorm.{part}"]) for part in ("weight", "bias")]
        return self.node("LayerNormalization", [inputs, *weights], epsilon=self._epsilon)
