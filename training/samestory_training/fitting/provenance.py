"""Records which data a bundle came from."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

from pydantic import BaseModel

from samestory.scoring.bundles.manifest import Source
from samestory.tasks import Task
from samestory_training.data.dataset import SPLITS, Dataset
from samestory_training.data.json_options import read_json_option


class Credit(BaseModel):
    credit: str | None = None
    licence: str | None = None


def read_credits(path: Path) -> dict[str, Credit]:
    return read_json_option(path, dict[str, Credit], '{"data set name": {"credit": "", "licence": ""}}')


def source_of(dataset: Dataset, task: Task, seed: int, credits: Mapping[str, Credit]) -> Source:
    return Source(
        name=dataset.name,
        splits=[split for split in SPLITS if dataset.pairs_in(task, split)] or ["background"],
        fingerprint=fingerprint(dataset),
        seed=seed,
        **credits.get(dataset.name, Credit()).model_dump(),
    )


def fingerprint(dataset: Dataset) -> str:
    """The same for the same articles, however they were split, so that `evaluate` can tell training data."""
    texts = sorted({document.whole for document in dataset.documents})
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:16]
