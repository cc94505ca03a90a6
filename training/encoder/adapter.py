"""A transformer with trainable low-rank terms beside its frozen weights."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

_TEXTS_PER_PASS = 24  # of about one length, so that little of a pass is padding


class _LowRank(nn.Module):
    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Parameter(torch.randn(rank, frozen.in_features) / frozen.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(frozen.out_features, rank))

    def forward(self, inputs: Tensor) -> Any:
        return self.frozen(inputs) + inputs @ self.down.T @ self.up.T


class Adapted:
    def __init__(self, model: Any, rank: int) -> None:
        """Changes `model`, a SentenceTransformer, in place."""
        self._model = model.eval().requires_grad_(False)
        transformer = model[0].auto_model
        self._terms = {
            name: _LowRank(layer, rank).to(model.device)
            for name, layer in transformer.named_modules()
            if isinstance(layer, nn.Linear) and not name.startswith("pooler")
        }
        for name, term in self._terms.items():
            transformer.set_submodule(name, term)

    def parameters(self) -> list[Tensor]:
        return [factor for term in self._terms.values() for factor in (term.down, term.up)]

    def embed(self, texts: Sequence[str], max_tokens: int) -> Tensor:
        order = np.argsort([len(text) for text in texts], kind="stable")
        passes = []
        for start in range(0, len(order), _TEXTS_PER_PASS):
            chunk = [texts[index] for index in order[start : start + _TEXTS_PER_PASS]]
            tokens = self._model.tokenizer(
                chunk, padding=True, truncation=True, max_length=max_tokens, return_tensors="pt"
            )
            passes.append(self._model(dict(tokens.to(self._model.device)))["sentence_embedding"])
        return nn.functional.normalize(torch.cat(passes)[torch.from_numpy(np.argsort(order))])

    def factors(self) -> dict[str, NDArray[np.float32]]:
        return {
            f"{name}.{side}": factor.detach().cpu().numpy()
            for name, term in self._terms.items()
            for side, factor in (("down", term.down), ("up", term.up))
        }
