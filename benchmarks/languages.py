"""The tables by language of the `world` model card: python -m benchmarks.languages DATA"""

from collections import defaultdict
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any

import typer

from samestory.analysis.article import Analysis
from samestory.encoding.cache import Cache
from samestory.files import read_records
from samestory.records.article import Article
from samestory.scoring.bundles.bundle import find_bundle, load_bundle
from samestory.scoring.scorer import Scorer
from samestory.settings import read_settings
from samestory_training.data.loading import load_dataset
from samestory_training.evaluation.measuring import CACHE_BYTES, predict
from samestory_training.evaluation.metrics import bootstrap_interval
from samestory_training.fitting.embeddings import open_embedders
from samestory_training.reporting.summaries import Table, markdown

_Row = dict[str, Any]


def labelled_pairs(scorer: Scorer, folder: Path) -> Table:
    """Test pairs, by their languages."""
    language = {row["id"]: row["language"] for row in _rows(folder)}
    by_languages = defaultdict(list)
    for pair in load_dataset(folder).pairs_in("granular", "test"):
        by_languages[" and ".join(sorted({language[pair.a.id], language[pair.b.id]}))].append(pair)
    table = []
    for name, pairs in sorted(by_languages.items()):
        found = predict(scorer, "granular", "hybrid", pairs)
        low, high = bootstrap_interval(pairs, found.similar)
        table.append([folder.name, name, str(len(pairs)), f"{found.macro_f1:.2f} ({low:.2f}–{high:.2f})"])
    return table


def translations(scorer: Scorer, folder: Path) -> Table:
    """Each headline against every article without its headline, in its own language and in English."""
    by_language: defaultdict[str, dict[str, _Row]] = defaultdict(dict)
    for row in _rows(folder):
        if row["split"] == "valid":
            by_language[row["language"]].setdefault(row["document"], row)
    english, table = by_language["en"], []
    for language, rows in sorted(by_language.items()):
        shares = [*_links(scorer, rows, rows), *_links(scorer, rows, english)]
        topics = [(_body(scorer, rows[each]), _body(scorer, english[each])) for each in rows]
        sides = scorer.score(topics, "abstract").topics
        assert sides is not None
        shares.append(fmean(sides[:, 0].argmax(axis=1) == sides[:, 1].argmax(axis=1)))
        table.append([language, *(f"{share:.1%}" for share in shares)])
    return table


def _links(scorer: Scorer, headlines: dict[str, _Row], articles: dict[str, _Row]) -> tuple[float, float]:
    """The shares linked of an article's own pairs, and of those of unrelated events."""
    own, unrelated = [], []
    for a, b in product(headlines.values(), articles.values()):
        pair = scorer.analyse(Article.of(a["title"])), scorer.analyse(Article.of(text=b["text"]))
        if a["document"] == b["document"]:
            own.append(pair)
        elif a["event"] != b["event"] and not (a.get("related") and a["related"] == b.get("related")):
            unrelated.append(pair)
    return fmean(scorer.score(own).similar), fmean(scorer.score(unrelated).similar)


def _body(scorer: Scorer, row: _Row) -> Analysis:
    return scorer.analyse(Article.of(text=row["text"]), "abstract")


def _rows(folder: Path) -> list[_Row]:
    return [record.fields for record in read_records(folder / "articles.jsonl.gz")]


def main(data: Path, model: str = "world") -> None:
    bundle, folder = load_bundle(find_bundle(model)), data / "languages"
    settings = read_settings()
    with open_embedders(bundle.encoders, settings.device, settings.int8) as embedders:
        scorer = Scorer(bundle, embedders, Cache(CACHE_BYTES))
        labelled = [["test set", "languages", "pairs", "macro-F1"]]
        for name in ("semeval_within", "semeval_across", "sohu"):
            labelled += labelled_pairs(scorer, folder / name)
        header = [
            "language",
            "own found",
            "unrelated linked",
            "English found",
            "English unrelated",
            "same top topic",
        ]
        for table in (labelled, [header, *translations(scorer, folder / "ntrex")]):
            typer.echo(markdown(table, aligned=False) + "\n")


if __name__ == "__main__":
    typer.run(main)
