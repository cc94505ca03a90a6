"""Every form of labelled data, as a Dataset."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from samestory.errors import InputError
from samestory_training.data.columns import Columns, Table
from samestory_training.data.dataset import Dataset, Document, Split
from samestory_training.data.documents import DocumentReader
from samestory_training.data.pair_rows import Pairs, pairs_of_ids, pairs_of_texts
from samestory_training.data.pairing import label_pairs
from samestory_training.data.splitting import moved, split_articles, split_pairs

_SUFFIXES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".txt", ".xlsx", ".xml", ".rss", ".atom")
_USUAL_COLUMNS = Columns()

log = logging.getLogger(__name__)


def load_dataset(
    path: Path, columns: Columns = _USUAL_COLUMNS, seed: int = 0, *, unsplit: Split | None = None
) -> Dataset:
    """Read a folder, a file of pairs or a file of labelled articles. Raises InputError.

    Data that names no splits is split, unless `unsplit` says where all of it goes.
    """
    name = path.resolve().name if path.is_dir() else Path(path.name.removesuffix(".gz")).stem
    documents, pairs, are_split = _read(path, columns)
    dataset = Dataset(name, documents, pairs or {})
    if not are_split and unsplit:
        dataset = moved(dataset, [unsplit] * len(documents))
    elif not are_split:
        dataset = split_pairs(dataset, seed) if pairs else split_articles(dataset, seed)
    return dataset if pairs else replace(dataset, pairs=label_pairs(dataset.documents, seed))


def _read(path: Path, columns: Columns) -> tuple[list[Document], Pairs | None, bool]:
    """The documents, the pairs if any are given, and whether splits are given."""
    articles_file, pairs_file = (
        (_find(path, "articles"), _find(path, "pairs")) if path.is_dir() else (path, None)
    )
    if not articles_file and not pairs_file:
        raise InputError(
            "no_records", f"{path} has no file named articles or pairs, such as articles.jsonl or pairs.csv"
        )
    tables = [Table(file, columns) for file in (articles_file, pairs_file) if file]
    for name in sorted(set.intersection(*(table.missing_names for table in tables))):
        log.warning("%s has no column `%s`, so the --column that names it is not used", path, name)
    reader = DocumentReader(tables[0])
    if reader.table.has("text_a", "text_b", "title_a", "title_b"):
        return *pairs_of_texts(reader), reader.has_splits
    documents = reader.articles()
    if articles_file and pairs_file:
        pair_reader = DocumentReader(tables[1])
        are_split = reader.has_splits or pair_reader.has_splits
        return *pairs_of_ids(pair_reader, documents, reader.has_splits), are_split
    _check_labels(documents, reader.table)
    return documents, None, reader.has_splits


def _find(folder: Path, stem: str) -> Path | None:
    names = {f"{stem}{suffix}{packed}" for suffix in _SUFFIXES for packed in ("", ".gz")}
    try:
        found = sorted(file for file in folder.iterdir() if file.name.lower() in names)
    except OSError as error:
        raise InputError("unreadable_file", f"cannot read {folder}: {error.strerror}") from None
    if len(found) > 1:
        raise InputError(
            "ambiguous_folder", f"{folder} has both {found[0].name} and {found[1].name}; keep one"
        )
    return found[0] if found else None


def _check_labels(documents: Sequence[Document], table: Table) -> None:
    if not table.has("event", "topic"):
        raise table.lacks("the labels", "event", "topic")
    if not any(document.event or document.topic for document in documents):
        raise table.error("missing_label", "no article has an event or a topic")
    for role in ("event", "topic"):
        unlabelled = sum(getattr(document, role) is None for document in documents)
        if 0 < unlabelled < len(documents):
            log.warning(
                "%s: %d articles have no %s and are in no %s pair", table.path, unlabelled, role, role
            )
