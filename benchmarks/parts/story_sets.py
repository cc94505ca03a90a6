"""Labelled events, and the measure of a grouping against them."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path

from samestory.files import read_records
from samestory.text.cleaning import has_words
from samestory_training.data.dataset import Split
from samestory_training.evaluation import metrics


@dataclass(frozen=True)
class EventSet:
    name: str
    records: list[dict[str, str]]  # id, title and text only: dates would give some sets' events away
    events: list[str]

    @property
    def texts(self) -> list[str]:
        return [f"{record['title']}\n{record['text']}".strip() for record in self.records]

    def titles_only(self) -> "EventSet":
        kept = [place for place, record in enumerate(self.records) if has_words(record["title"])]
        records = [self.records[place] | {"text": ""} for place in kept]
        return EventSet(self.name, records, [self.events[place] for place in kept])

    def b_cubed(self, stories: Sequence[Hashable]) -> float:
        return metrics.b_cubed(self.events, stories)


def event_sets(data: Path, split: Split) -> list[EventSet]:
    """Those folders of `data`/events that have articles in the split."""
    sets = []
    for path in sorted(data.glob("events/*/articles.jsonl.gz")):
        name = path.parent.name
        if rows := [record.fields for record in read_records(path) if record.fields["split"] == split]:
            records = [
                {"id": f"{name}/{row['id']}", "title": row.get("title", ""), "text": row.get("text", "")}
                for row in rows
            ]
            sets.append(EventSet(name, records, [row["event"] for row in rows]))
    return sets
