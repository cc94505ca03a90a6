"""Stories, developments and alerts on labelled feeds: `python -m benchmarks.developments DATA`."""

from collections.abc import Callable, Sequence
from contextlib import closing
from functools import cache, partial
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Annotated

import numpy as np
import typer
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.feature_extraction.text import TfidfVectorizer

from samestory.collection import Collection, Database, Filter, Paging, Store
from samestory.collection.results import Placement
from samestory.encoding.encoder import Embedder
from samestory.scoring.engine import Engine
from samestory.scoring.judge import Judge
from samestory.settings import read_settings
from samestory.tasks import AUTO_MODEL
from samestory_training.data.dataset import Split
from samestory_training.data.loading import load_dataset
from samestory_training.evaluation.feeds import Feed, Tally, feeds_of, with_intervals
from samestory_training.fitting.embeddings import open_embedder
from samestory_training.reporting.summaries import FEED_HEADINGS, feed_cells, markdown

_CACHE_BYTES = 1 << 30  # so that no article is embedded twice
_PER_CALL = 20
_MIX_CUTS = np.arange(20, 71, 2.5) / 100
_EMBEDDING_SHARE = 0.6


def main(
    data: Annotated[Path, typer.Argument(exists=True, help="The folder with developments/.")],
    model: str = AUTO_MODEL,
    sets: Annotated[list[str] | None, typer.Option("--set", show_default="uci and rss_en")] = None,
    valid: Annotated[bool, typer.Option(help="On the validation parts, for choosing settings.")] = False,
    mix: Annotated[bool, typer.Option(help="Also the plain mix of an embedding and TF-IDF.")] = True,
    collection: Annotated[bool, typer.Option(help="Also a collection with default settings.")] = True,
    development_threshold: Annotated[
        list[float] | None, typer.Option(help="Also a batch at this one.")
    ] = None,
) -> None:
    datasets = [load_dataset(data / "developments" / name) for name in sets or ("uci", "rss_en")]

    def feeds_in(split: Split) -> list[Feed]:
        return [feed for dataset in datasets for feed in feeds_of(dataset, split)]

    def report(title: str, tally: Callable[[Feed], Tally]) -> None:
        result = with_intervals({feed.name: tally(feed) for feed in feeds_in("valid" if valid else "test")})
        rows = [
            [name, *feed_cells(each)] for name, each in (*result["sets"].items(), ("mean", result["mean"]))
        ]
        print(f"{markdown([[title, *FEED_HEADINGS], *rows], aligned=False)}\n", flush=True)

    with closing(Engine.for_stories(read_settings(cache_bytes=_CACHE_BYTES))) as engine:
        if mix:
            with open_embedder(engine.bundle(model).encoder) as embedder:
                report("plain mix", _plain_mix(embedder, feeds_in("valid")))
        for threshold in (None, *(development_threshold or ())):
            judge = Judge.of(engine.scorer(model), development_threshold=threshold)
            report(f"batch at {judge.development_threshold:g}", partial(_in_a_batch, judge))
        if collection:
            report(f"collection, {_PER_CALL} a call", partial(_in_a_collection, engine, model))
    print("The labels are model-labelled. Intervals are 95%, from resampling stories.")


def _in_a_batch(judge: Judge, feed: Feed) -> Tally:
    return feed.tally(*feed.grouped(judge))


def _in_a_collection(engine: Engine, model: str, feed: Feed) -> Tally:
    """The groups as they end up, and the alerts as they were given on arrival."""
    records = [
        {"id": str(place), "title": each.title, "text": each.text, "source": each.source}
        | {"published": each.published and each.published.isoformat()}
        for place, each in enumerate(feed.documents)
    ]
    with TemporaryDirectory() as folder, closing(Database(f"sqlite:///{folder}/feed.db")) as database:
        collection = Collection(Store(database, engine), "feed")
        collection.configure(model=model)
        calls = (collection.add(records[at : at + _PER_CALL]) for at in range(0, len(records), _PER_CALL))
        answers = [each for call in calls for each in call.outcomes if isinstance(each, Placement)]
        stored = {each.id: each for each in collection.articles(Filter(), Paging(len(records))).items}
    # An article without a label is not scored, so the first scored one that repeats it takes its alert.
    alerts, told = [], set()
    for answer, label in zip(answers, feed.developments, strict=True):
        first = answer.repeats or answer.id
        alerts.append(answer.repeats is None or not (feed.developments[int(first)] or first in told))
        told |= {first} if label else set()
    ends = [stored[each.id] for each in answers]
    return feed.tally([each.story for each in ends], [each.development for each in ends], alerts)


def _plain_mix(embedder: Embedder, valid: Sequence[Feed]) -> Callable[[Feed], Tally]:
    """Average linkage on the published encoder's cosine and TF-IDF, with cuts chosen on `valid`."""

    @cache
    def tree(feed: Feed) -> object:
        texts = [f"{each.title} {each.text[:200]}".strip() for each in feed.documents]
        vectors = embedder.embed(texts, 128)
        terms = TfidfVectorizer(sublinear_tf=True, stop_words="english").fit_transform(texts)
        alike = _EMBEDDING_SHARE * vectors @ vectors.T + (1 - _EMBEDDING_SHARE) * (terms @ terms.T).toarray()
        return linkage(np.maximum(1 - squareform(alike, checks=False), 0), "average")

    def tally(feed: Feed, *cuts: float) -> Tally:
        stories, developments = (fcluster(tree(feed), 1 - cut, "distance").tolist() for cut in cuts)
        return feed.tally(stories, developments)

    def best_cut(level: str) -> float:
        return float(
            max(_MIX_CUTS, key=lambda cut: fmean(tally(each, cut, cut).figures()[level] for each in valid))
        )

    cuts = best_cut("stories"), best_cut("developments")
    return lambda feed: tally(feed, *cuts)


if __name__ == "__main__":
    typer.run(main)
