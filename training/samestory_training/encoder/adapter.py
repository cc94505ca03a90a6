"""A transformer with trainable low-rank terms beside its frozen weights."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

_MOST_LENGTH_RATIO = 1.5  # within one pass, so that little of it is padding
_WARM_UP_STEPS = 15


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
        tokenise = partial(self._model.tokenizer, truncation=True, max_length=max_tokens)
        lengths = np.array([len(ids) for ids in tokenise(list(texts))["input_ids"]])
        order = lengths.argsort(kind="stable")
        bands = np.log(lengths[order]) // np.log(_MOST_LENGTH_RATIO)
        passes = []
        for chunk in np.split(order, np.flatnonzero(np.diff(bands)) + 1):
            tokens = tokenise([texts[place] for place in chunk], padding=True, return_tensors="pt")
            passes.append(self._model(dict(tokens.to(self._model.device)))["sentence_embedding"])
        return nn.functional.normalize(torch.cat(passes)[torch.from_numpy(np.argsort(order))])

    def factors(self) -> dict[str, NDArray[np.float32]]:
        return {
            f"{name}.{side}": factor.detach().cpu().numpy()
            for name, term in self._terms.items()
            for side, factor in (("down", term.down), ("up", term.up))
        }


def optimising(model: Adapted, learning_rate: float, steps: int) -> Callable[[Any], None]:
    """Takes a step for each loss, at a rate that warms up and then falls to 0."""
    optimiser = torch.optim.AdamW(model.parameters(), learning_rate, weight_decay=0)
    rate = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda done: min((done + 1) / _WARM_UP_STEPS, 1) * (1 - done / steps)
    )

    def learn(loss: Any) -> None:
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
        optimiser.zero_grad()
        rate.step()

    return learn
