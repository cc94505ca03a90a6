"""Labelled data in the one shape that training, evaluation and the study share."""

from dataclasses import dataclass, field
from typing import Literal

from app.records.dates import Published
from app.tasks import Task

Split = Literal["train", "valid", "test"]
SPLITS: tuple[Split, ...] = ("train", "valid", "test")


@dataclass(frozen=True, slots=True)
class Document:
    """A labelled article. Title and text are already plain text; either may be empty, never both."""

    id: str
    title: str
    text: str
    split: Split
    event: str | None = None
    topic: str | None = None  # "a|b" means one of the two, not known which
    published: Published | None = None

    @property
    def whole(self) -> str:
        return f"{self.title}\n{self.text}".strip()


@dataclass(frozen=True, slots=True)
class Pair:
    a: Document
    b: Document
    label: bool

    @property
    def split(self) -> Split:
        return self.a.split


@dataclass(frozen=True)
class Dataset:
    name: str
    documents: list[Document]
    pairs: dict[Task, list[Pair]] = field(default_factory=dict)  # only the tasks that it has labels for

    def documents_in(self, split: Split) -> list[Document]:
        return [document for document in self.documents if document.split == split]

    def pairs_in(self, task: Task, split: Split) -> list[Pair]:
        return [pair for pair in self.pairs.get(task, []) if pair.split == split]
