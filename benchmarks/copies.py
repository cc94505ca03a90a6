"""Measures the mark `copy`: `python -m benchmarks.copies DATA`. See docs/internals/accuracy.md."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import typer

from samestory.collection import Collection
from samestory.collection.db.database import Database
from samestory.collection.results import Placement
from samestory.collection.store import Store
from samestory.copies import Wording, covers
from samestory.files import read_records
from samestory.records.article import Article
from samestory.scoring.engine import Engine
from samestory.scoring.judge import Judge
from samestory.scoring.scorer import Scorer
from samestory.settings import read_settings
from samestory.stories.batch.grouping import group_articles
from samestory.text.content import content_of
from samestory_training.reporting.summaries import markdown

Record = dict[str, Any]
_LEAST_SHARED = 0.7
_DERIVATIONS = ("wholly_derived", "partially_derived", "non_derived")


def main(
    data: Annotated[Path, typer.Argument(exists=True, help="The folder with stream/uci and copies/counter.")],
    headlines: Annotated[int, typer.Option(min=1, help="How many, from the start of the stream.")] = 2000,
    model: str = "news",
) -> None:
    print(derivation_table(data / "copies/counter"), end="\n\n", flush=True)
    stream: list[Record] = [
        {
            name: record.fields[name]
            for name in ("id", "title", "published", "source")
            if name in record.fields
        }
        for record in islice(read_records(data / "stream/uci/articles.jsonl.gz"), headlines)
    ]
    with closing(Engine.from_settings(read_settings(cache_bytes=1 << 30))) as engine:
        scorer = engine.scorer(model)
        rows = [
            ("stream/uci", "copies", "with 70% of their words in the cover", "exact repeats marked"),
            ("one batch", *headline_figures(stream, copies_in_batch(scorer, stream))),
            ("one at a time", *headline_figures(stream, copies_in_collection(engine, model, stream))),
        ]
        print(markdown(rows, aligned=False))
        print(f"\nmodel: {scorer.identity('fast')}")


def copies_in_batch(scorer: Scorer, stream: Sequence[Record]) -> dict[str, str]:
    ids = [record["id"] for record in stream]
    members = group_articles(Judge.of(scorer), list(map(Article.from_record, stream)), ids).members
    return {
        each: ids[member.copy_of]
        for each, member in zip(ids, members, strict=True)
        if member.copy_of is not None
    }


def copies_in_collection(engine: Engine, model: str, stream: Sequence[Record]) -> dict[str, str]:
    with TemporaryDirectory() as folder, closing(Database(f"{folder}/collections.sqlite")) as database:
        store = Store(database, engine)
        store.configure("benchmark", {"model": model})
        placed = Collection(store, "benchmark").add(stream).outcomes
    return {each.id: each.copy_of for each in placed if isinstance(each, Placement) and each.copy_of}


def headline_figures(stream: Sequence[Record], copy_of: Mapping[str, str]) -> tuple[str, str, str]:
    """Words are plain runs of letters and digits: the measure shares no rule with what it measures."""
    words = {record["id"]: set(re.findall(r"\w+", record["title"].lower())) for record in stream}
    close = sum(
        len(words[copy] & words[cover]) >= _LEAST_SHARED * len(words[copy]) for copy, cover in copy_of.items()
    )
    alike = defaultdict(list)
    for record in stream:
        alike[record["title"]].append(record["id"])
    repeats = sum(len(ids) - 1 for ids in alike.values())
    marked = sum(min(len(ids) - 1, sum(each in copy_of for each in ids)) for ids in alike.values())
    return f"{len(copy_of):,}", f"{close / max(len(copy_of), 1):.1%}", f"{marked} of {repeats}"


def derivation_table(folder: Path) -> str:
    """How often one of an agency's story and a newspaper's covers the other. Each pair is one event."""
    records = (each.fields for each in read_records(folder / "articles.jsonl.gz"))
    wordings = {each["id"]: Wording.of(content_of(Article.from_record(each))) for each in records}
    totals, copies = Counter[str](), Counter[str]()
    for pair in (each.fields for each in read_records(folder / "pairs.csv", ["a", "b"])):
        a, b = wordings[pair["a"]], wordings[pair["b"]]
        totals[pair["derivation"]] += 1
        copies[pair["derivation"]] += covers(a, b) or covers(b, a)
    right = copies[_DERIVATIONS[0]]
    shares = (f"{copies[each]} of {totals[each]}" for each in _DERIVATIONS)
    figures = f"{right / max(copies.total(), 1):.3f}", f"{right / totals[_DERIVATIONS[0]]:.3f}"
    header = ("copies/counter", *(each.replace("_", " ") for each in _DERIVATIONS), "precision", "recall")
    return markdown([header, ("pairs called `copy`", *shares, *figures)], aligned=False)


if __name__ == "__main__":
    typer.run(main)
