"""What editors' corrections teach a bundle: python -m benchmarks.corrections DATA

A simulated editor mends the stories that the base makes of some events of a set that it was not fitted on.
Both bundles are then measured on that set's other events, and on the other sets.
"""

import json
import random
import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import typer

from samestory.encoding.cache import Cache
from samestory.records.article import Article
from samestory.scoring.bundles.bundle import ENGLISH_MODEL, find_bundle, load_bundle
from samestory.scoring.judge import Judge
from samestory.scoring.scorer import Scorer
from samestory.stories.batch.grouping import group_articles
from samestory_training.corrections.learning import corrections_summary, learn_from_corrections
from samestory_training.data.dataset import Dataset, Document, Pair, Split
from samestory_training.data.loading import load_dataset
from samestory_training.evaluation import metrics, views
from samestory_training.evaluation.measuring import CACHE_BYTES, predict
from samestory_training.fitting.embeddings import open_embedders
from samestory_training.reporting.summaries import markdown

_MOST_ARTICLES = 2000  # in the editor's collection, and in the one that is measured
Row = dict[str, Any]


def stories_of(scorer: Scorer, documents: Sequence[Document]) -> list[list[int]]:
    articles = [Article.of(each.title, each.text) for each in documents]
    grouping = group_articles(Judge.of(scorer), articles, [each.id for each in documents])
    return [story.articles for story in grouping.stories]


def edited_export(documents: Sequence[Document], stories: list[list[int]], most: int, seed: int) -> list[Row]:
    """The editor mends mistakes in random order, and leaves the rest once `most` are done."""
    rows: list[Row] = [{"id": each.id, "title": each.title, "text": each.text} for each in documents]
    parts: dict[tuple[str, str], list[int]] = defaultdict(list)  # by story and event
    for place, members in enumerate(stories):
        for member in members:
            rows[member].update(story=str(place), corrections=[])
            parts[str(place), str(documents[member].event)].append(member)
    homes: dict[str, str] = {}  # each story stands for one event
    for story, event in sorted(parts, key=lambda part: -len(parts[part])):
        if event not in homes and story not in homes.values():
            homes[event] = story
    strays = [(story, event) for story, event in parts if homes.get(event) != story]
    for number, (story, event) in enumerate(random.Random(seed).sample(strays, min(most, len(strays)))):
        members, home = parts[story, event], homes.setdefault(event, f"new {number}")
        is_whole = len(members) == Counter(row["story"] for row in rows)[story]
        for member in members:
            correction = {"id": number, "kind": "merge" if is_whole else "move", "from": story, "to": home}
            rows[member].update(story=home, corrections=[correction])
    return rows


def halves(dataset: Dataset, split: Split) -> tuple[list[Document], list[Document], list[Pair]]:
    """The editor's articles, and the articles and pairs of other events."""
    edited, measured = dataset.documents_in("train"), dataset.documents_in(split)
    if not edited:
        edited = [each for each in measured if zlib.crc32(str(each.event).encode()) % 2]
        measured = [each for each in measured if not zlib.crc32(str(each.event).encode()) % 2]
    kept = set(measured)
    pairs = [pair for pair in dataset.pairs_in("granular", split) if {pair.a, pair.b} <= kept]
    return _whole_events(edited), _whole_events(measured), pairs


def _whole_events(documents: Sequence[Document]) -> list[Document]:
    """Those of several articles first: most bug reports have no duplicate."""
    sizes = Counter(each.event for each in documents)
    ordered = sorted(
        documents, key=lambda each: (sizes[each.event] == 1, zlib.crc32(str(each.event).encode()))
    )
    return ordered[:_MOST_ARTICLES]


def _as_titles(dataset: Dataset) -> Dataset:
    pairs = views.viewed(dataset.pairs["granular"], views.headline, views.headline)
    return Dataset(f"{dataset.name}, titles", [*map(views.headline, dataset.documents)], {"granular": pairs})


def _b_cubed(scorer: Scorer, documents: Sequence[Document]) -> float:
    story_of = {member: at for at, story in enumerate(stories_of(scorer, documents)) for member in story}
    return metrics.b_cubed([each.event for each in documents], [story_of[at] for at in range(len(documents))])


def main(data: Path, base: str = ENGLISH_MODEL, corrections: int = 200, seed: int = 0) -> None:
    news = {folder.name: load_dataset(folder) for folder in sorted((data / "events").iterdir())}
    unfitted = {"eclipse_jdt": load_dataset(data / "bugs/eclipse_jdt")}
    unfitted |= {name: _as_titles(news[name]) for name in ("gva", "wikinews_sources")}
    bundle = load_bundle(find_bundle(base))
    table = [["set", "corrections", "its pairs, macro-F1", "gain, 95%", "its stories, B-cubed", "other sets"]]
    with open_embedders(bundle.encoders) as embedders, TemporaryDirectory() as folder:
        before = Scorer(bundle, embedders, Cache(CACHE_BYTES))
        for name, dataset in unfitted.items():
            edited, measured, pairs = halves(dataset, "test")
            export, out = Path(folder, f"{name}.jsonl"), Path(folder, name)
            rows = edited_export(edited, stories_of(before, edited), corrections, seed)
            export.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
            outcomes = learn_from_corrections(base, export, out, seed=seed)
            typer.echo(f"{dataset.name}\n{corrections_summary(outcomes)}\n")
            both = (before, Scorer(load_bundle(out), embedders, Cache(CACHE_BYTES)))
            own = [predict(scorer, "granular", "hybrid", pairs) for scorer in both]
            gains = np.diff([metrics.bootstrap_scores(pairs, each.similar) for each in own], axis=0)
            others = [each.pairs_in("granular", "test") for other, each in news.items() if other != name]
            elsewhere = [
                fmean(predict(scorer, "granular", "hybrid", each).macro_f1 for each in others)
                for scorer in both
            ]
            table.append(
                [
                    dataset.name,
                    str(max(each.corrections for each in outcomes.values())),
                    "{:.3f} to {:.3f}".format(*(each.macro_f1 for each in own)),
                    "{:+.3f} to {:+.3f}".format(*metrics.interval_of(gains)),
                    "{:.3f} to {:.3f}".format(*(_b_cubed(scorer, measured) for scorer in both)),
                    "{:.3f} to {:.3f}".format(*elsewhere),
                ]
            )
    typer.echo(markdown(table))


if __name__ == "__main__":
    typer.run(main)
