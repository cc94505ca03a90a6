"""The labelled pairs in a table."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from samestory.errors import InputError
from samestory.files import Record
from samestory.tasks import Task
from samestory_training.data.columns import SIDES
from samestory_training.data.dataset import Document, Pair
from samestory_training.data.documents import DocumentReader
from samestory_training.data.labels import read_name, read_verdict

Pairs = dict[Task, list[Pair]]
_SideReader = Callable[[Record, Mapping[str, Any], str], Document]

log = logging.getLogger(__name__)


def pairs_of_texts(reader: DocumentReader) -> tuple[list[Document], Pairs]:
    """Each row holds both articles."""
    for side in SIDES:
        if not reader.table.has(f"text_{side}", f"title_{side}"):
            raise reader.table.lacks(f"article {side} of each pair", f"text_{side}")
    documents: dict[tuple[str, str], Document] = {}

    def read_side(record: Record, values: Mapping[str, Any], side: str) -> Document:
        document = reader.side(record, values, side)
        return documents.setdefault((document.id, document.split), document)

    pairs = _read_pairs(reader, read_side)
    reader.report()
    if shared := len(documents) - len({name for name, _ in documents}):
        log.warning("%s: %d articles are in two splits, which flatters the scores", reader.table.path, shared)
    return list(documents.values()), pairs


def pairs_of_ids(
    reader: DocumentReader, documents: Sequence[Document], are_split: bool
) -> tuple[list[Document], Pairs]:
    """Each row names two of `documents`. Unless those `are_split`, they take the split of their pairs."""
    for side in SIDES:
        if not reader.table.has(f"id_{side}", f"text_{side}"):
            raise reader.table.lacks(f"the id of article {side}", f"id_{side}")
    by_id = {document.id: document for document in documents}
    placed = set(by_id) if are_split else set()

    def read_side(record: Record, values: Mapping[str, Any], side: str) -> Document:
        with reader.at(record):
            name = read_name(values.get(f"id_{side}", values.get(f"text_{side}", "")), "id")
            if name not in by_id:
                raise InputError("unknown_article", f"no article has the id `{name[:80]}`")
            if reader.has_splits and (split := reader.split(values)) != by_id[name].split:
                if name in placed:
                    raise InputError(
                        "mixed_splits",
                        f"the pair is in {split}, but article `{name}` is in {by_id[name].split}",
                    )
                by_id[name] = replace(by_id[name], split=split)
            placed.add(name)
            return by_id[name]

    pairs = _read_pairs(reader, read_side)
    return list(by_id.values()), pairs


def _read_pairs(reader: DocumentReader, read_side: _SideReader) -> Pairs:
    table = reader.table
    roles: dict[Task, str] = {"granular": "same_event", "abstract": "same_topic"}
    if not table.has(roles[table.task]):
        roles[table.task] = "label"
    if not table.has(*roles.values()):
        raise table.lacks("the label", "label")
    pairs: Pairs = {}
    verdicts: dict[tuple[Task, str, str], tuple[bool, int]] = {}
    for record in table.records:
        values = table.values(record)
        a, b = read_side(record, values, "a"), read_side(record, values, "b")
        with reader.at(record):
            if a.split != b.split:
                raise InputError("mixed_splits", f"one article is in {a.split} and the other in {b.split}")
            labels = {task: read_verdict(values[role]) for task, role in roles.items() if role in values}
            if not labels:
                raise InputError("missing_label", "the pair has no label")
            for task, label in labels.items():
                key = (task, min(a.id, b.id), max(a.id, b.id))
                earlier, line = verdicts.setdefault(key, (label, record.line))
                if earlier != label:
                    raise InputError(
                        "conflicting_labels", f"line {line} has the same pair with the opposite label"
                    )
                pairs.setdefault(task, []).append(Pair(a, b, label))
    return pairs
