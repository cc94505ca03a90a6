"""One row of the study's tables, and what a method makes of it."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import orjson
from numpy.typing import ArrayLike, NDArray
from sklearn.preprocessing import normalize

from samestory.errors import InputError
from samestory.tasks import Task
from samestory_training.data.dataset import SPLITS, Dataset, Pair, Split
from samestory_training.evaluation.metrics import best_threshold, labels_of, macro_f1


@dataclass(frozen=True)
class Similarities:
    """An indirect method's one number for each pair; higher is more alike."""

    train: list[float]
    valid: list[float]
    test: list[float]


@dataclass(frozen=True)
class Verdicts:
    """Decisions on the test pairs, by a model and a threshold that have not seen them."""

    test: list[bool]
    valid_f1: float

    @classmethod
    def from_probabilities(cls, valid_pairs: Sequence[Pair], valid: ArrayLike, test: ArrayLike) -> "Verdicts":
        labels = labels_of(valid_pairs)
        threshold = best_threshold(labels, valid)
        return cls((np.asarray(test) >= threshold).tolist(), macro_f1(labels, np.asarray(valid) >= threshold))


@dataclass(frozen=True)
class Problem:
    """One task on one data set."""

    dataset: Dataset
    task: Task

    def __post_init__(self) -> None:
        for split in SPLITS:
            if len({pair.label for pair in self.pairs(split)}) < 2:
                raise InputError(
                    "too_few_pairs",
                    f"{self.dataset.name}: the study needs similar and dissimilar {self.task} pairs "
                    f"in train, valid and test, and `{split}` does not have both",
                )

    def pairs(self, split: Split) -> list[Pair]:
        return self.dataset.pairs_in(self.task, split)

    @cached_property
    def train_texts(self) -> list[str]:
        """All that vocabularies, frequencies and components may be fitted on."""
        return [document.whole for document in self.dataset.documents_in("train")]

    @cached_property
    def texts(self) -> list[str]:
        """The distinct texts of all pairs: a method embeds each once, in this order."""
        pairs = self.dataset.pairs[self.task]
        return sorted({document.whole for pair in pairs for document in (pair.a, pair.b)})

    def rows(self, split: Split) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Where the two sides of each pair are in `texts`."""
        row_of = {text: row for row, text in enumerate(self.texts)}
        rows = np.array([(row_of[pair.a.whole], row_of[pair.b.whole]) for pair in self.pairs(split)])
        return rows[:, 0], rows[:, 1]

    def similarities(self, compare: Callable[[NDArray[np.intp], NDArray[np.intp]], Any]) -> Similarities:
        return Similarities(*(np.ravel(compare(*self.rows(split))).tolist() for split in SPLITS))

    def cosines(self, vectors: ArrayLike) -> Similarities:
        """From one vector for each of `texts`. A zero vector is like nothing."""
        # Double precision, because CLS vectors are so alike that their cosines differ in the fifth digit.
        unit = normalize(np.asarray(vectors, dtype=np.float64))
        return self.similarities(lambda left, right: np.einsum("ij,ij->i", unit[left], unit[right]))

    @cached_property
    def fingerprint(self) -> str:
        pairs = [
            [side.tolist() for side in (*self.rows(split), labels_of(self.pairs(split)))] for split in SPLITS
        ]
        return hashlib.sha256(orjson.dumps([self.task, self.train_texts, self.texts, pairs])).hexdigest()


Runner = Callable[[Problem], Similarities | Verdicts]
