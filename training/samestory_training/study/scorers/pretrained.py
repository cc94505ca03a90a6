"""Loading transformers, and running them without training: CLS vectors and sentence embeddings."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

from samestory.errors import InputError
from samestory.progress import track
from samestory_training.study.problem import Runner
from samestory_training.study.settings import ModelUnavailableError, Settings

_BATCH_TOKENS = 2048
# RoBERTa and Longformer number their positions from 2.
_RESERVED_POSITIONS = 2


@dataclass(frozen=True)
class Pretrained:
    tokenizer: Any
    model: Any
    most_tokens: int
    bf16: bool

    @classmethod
    def load(cls, name: str, kind: Any, most_tokens: int, settings: Settings) -> "Pretrained":
        device = _device(settings.device)
        with _loading(name):
            model = kind.from_pretrained(name, dtype=torch.float32)
            tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        positions = getattr(model.config, "max_position_embeddings", most_tokens + _RESERVED_POSITIONS)
        most_tokens = min(most_tokens, positions - _RESERVED_POSITIONS)
        return cls(tokenizer, model.to(device), most_tokens, settings.bf16)

    def tokenize(self, texts: Sequence[str], second_texts: Sequence[str] | None = None) -> list[Any]:
        """Of two texts, the longer is cut first."""
        columns = self.tokenizer(texts, second_texts, truncation=True, max_length=self.most_tokens)
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.model.device.type, dtype=torch.bfloat16, enabled=self.bf16)

    def forward(self, rows: Sequence[Any]) -> Any:
        inputs = self.tokenizer.pad(list(rows), return_tensors="pt").to(self.model.device)
        if self.model.config.model_type == "longformer":
            # Without global attention, CLS would see only the first window of the article.
            inputs["global_attention_mask"] = torch.zeros_like(inputs["input_ids"])
            inputs["global_attention_mask"][:, 0] = 1
        return self.model(**inputs)

    def infer(self, rows: Sequence[Any], read: Callable[[Any], torch.Tensor]) -> NDArray[np.float32]:
        """`read` of the model's output for each row. Rows of like length share a batch, to save padding."""
        lengths = [len(row["input_ids"]) for row in rows]
        order = np.argsort(lengths, kind="stable")[::-1]
        batches, start = [], 0
        while start < len(order):
            batches.append(order[start : start + max(1, _BATCH_TOKENS // lengths[order[start]])])
            start += len(batches[-1])
        self.model.eval()
        with torch.no_grad(), self.autocast():
            outputs = [
                read(self.forward([rows[row] for row in batch])).float().cpu().numpy().copy()
                for batch in track(batches, "Running the transformer")
            ]
        return np.asarray(np.concatenate(outputs)[np.argsort(order)])


def cls_runner(name: str, most_tokens: int, settings: Settings) -> Runner:
    encoder = Pretrained.load(name, transformers.AutoModel, most_tokens, settings)
    return lambda problem: problem.cosines(
        encoder.infer(encoder.tokenize(problem.texts), lambda output: output.last_hidden_state[:, 0])
    )


def sentence_runner(name: str, settings: Settings) -> Runner:
    """The model's own pooling and length, in fp32."""
    from sentence_transformers import SentenceTransformer

    device = _device(settings.device)
    with _loading(name):
        model = SentenceTransformer(name, device=str(device))
    return lambda problem: problem.cosines(np.asarray(model.encode(problem.texts, batch_size=16)))


def _device(name: str) -> torch.device:
    accelerator = torch.accelerator.current_accelerator(check_available=True)
    if name == "auto":
        return accelerator or torch.device("cpu")
    try:
        return torch.empty(1, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        raise InputError("bad_device", f"torch cannot use the device `{name}`; try --device auto") from error


@contextmanager
def _loading(name: str) -> Iterator[None]:
    # The library lists the heads that it drops or adds, which is expected here.
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        yield
    except Exception as error:  # the hub, its HTTP client and transformers share no base class
        cause = str(error).strip().partition("\n")[0]
        raise ModelUnavailableError(f"`{name}` could not be loaded: {cause}") from error
