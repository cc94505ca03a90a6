"""The models and the budget of a study. The defaults are the paper's."""

from dataclasses import dataclass

from samestory.errors import SamestoryError


@dataclass(frozen=True)
class Settings:
    vectors: str = "en_core_web_md"
    glove: str | None = None
    roberta: str = "FacebookAI/roberta-base"
    longformer: str = "allenai/longformer-base-4096"
    sts_roberta: str = "sentence-transformers/roberta-base-nli-stsb-mean-tokens"
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    wmd_words: int | None = None
    wme_documents: int = 1024
    roberta_tokens: int = 512
    longformer_tokens: int = 4096
    tune_tokens: int = 512
    tune_pairs: int | None = None
    tune_epochs: int = 3
    tune_batch: int = 8
    tune_rate: float = 2e-5
    frozen_layers: int = 0
    device: str = "auto"
    bf16: bool = False
    seed: int = 0


class ModelUnavailableError(SamestoryError):
    """A model cannot be had. The study goes on, and reports the methods that need it as not run."""

    def __init__(self, detail: str) -> None:
        super().__init__("model_unavailable", detail)
