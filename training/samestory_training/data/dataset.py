"""Labelled data in the one shape that training, evaluation and the study share."""

from dataclasses import dataclass, field
from typing import Literal

from samestory.records.dates import Published
from samestory.tasks import Task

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
    development: str | None = None  # within its event, which is then a whole story
    source: str | None = None
    part: str | None = None  # the labels of one part say nothing of another's articles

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

    @property
    def is_feed(self) -> bool:
        """Whether it is labelled at both levels: stories, and their developments."""
        return any(document.development for document in self.documents)

    def documents_in(self, split: Split) -> list[Document]:
        return [document for document in self.documents if document.split == split]

    def pairs_in(self, task: Task, split: Split) -> list[Pair]:
        return [pair for pair in self.pairs.get(task, []) if pair.split == split]
