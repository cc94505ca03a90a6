"""Articles that only teach the lexicon which words are rare, and which are names."""

from collections import Counter
from pathlib import Path

from samestory_training.data.columns import Columns, Table
from samestory_training.data.dataset import Dataset
from samestory_training.data.documents import DocumentReader

_MOST_OF_A_STORY = 20  # headlines; more add few new words, at the same cost


def load_background(path: Path) -> Dataset:
    """The `train` articles of a file, which is all of them if it names no splits. Raises InputError."""
    taken: Counter[str] = Counter()
    documents = []
    for each in DocumentReader(Table(path, Columns())).articles():
        taken[each.event or each.id] += not each.text
        if each.split == "train" and taken[each.event or each.id] <= _MOST_OF_A_STORY:
            documents.append(each)
    stem = Path(path.name.removesuffix(".gz")).stem
    return Dataset(path.resolve().parent.name if stem == "articles" else stem, documents)
