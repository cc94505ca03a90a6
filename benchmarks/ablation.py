"""What each group of same-event features is worth on a corpus that was left out of training.

python -m benchmarks.ablation DATA. Uses the train and valid splits only.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import mean

import typer

from app.scoring.bundle import DEFAULT_MODEL, find_bundle, load_bundle
from training.data.loading import load_dataset
from training.fitting.classifiers import Directions, fit_classifier, mean_precision
from training.fitting.embeddings import open_embedder
from training.fitting.event_samples import made_up_samples, real_samples
from training.fitting.same_event import DEPTH, EMBEDDING_FEATURES, FEATURE_GROUPS
from training.fitting.workbench import Sample, Workbench, pooled
from training.reporting.summaries import markdown

Corpus = dict[str, list[Sample]]  # its samples by kind


def left_out_scores(corpora: Mapping[str, Corpus], directions: Directions) -> list[float]:
    """Average precision on whole articles, on short views, and on real positives among made-up negatives."""
    scores = []
    for name, corpus in corpora.items():
        others = [
            each for other in corpora.keys() - {name} for kind in corpora[other].values() for each in kind
        ]
        model = fit_classifier(
            sorted(others, key=lambda each: (each.name, len(each.pairs))), directions, DEPTH, 0
        )
        kinds: list[Sequence[Sample]] = [
            corpus["whole"],
            corpus["short"],
            [pooled(corpus["whole"] + corpus["made up"])],
        ]
        scores.append(
            [mean_precision(kind, [model.log_odds(each.features) for each in kind]) for kind in kinds]
        )
    return [mean(column) for column in zip(*scores, strict=True)]


def measure_corpora(data: Path) -> dict[str, Corpus]:
    bundle = load_bundle(find_bundle(DEFAULT_MODEL))
    settings = bundle.task("granular").settings.hybrid
    datasets = [load_dataset(folder) for folder in sorted((data / "events").iterdir())]
    corpora = {}
    with open_embedder(bundle.encoder_of("granular")) as embedder:
        bench = Workbench("granular", datasets, bundle.encoder, embedder, bundle.task("granular").lexicon)
        for name, train in bench.pairs("train").items():
            pairs = {name: train + bench.pairs("valid")[name]}
            whole, short = real_samples(bench, pairs)
            made_up = list(made_up_samples(bench, pairs).values())
            bench.embed(whole + short + made_up, settings.max_tokens, settings.weight)
            corpora[name] = {"whole": whole, "short": short, "made up": made_up}
    return corpora


def main(data: Path) -> None:
    corpora = measure_corpora(data)
    groups = {**FEATURE_GROUPS, "embedding": EMBEDDING_FEATURES}
    table = [["average precision without", "whole articles", "short views", "with made-up pairs"]]
    for dropped in ("nothing", *groups):
        directions = {
            name: sign for group in groups if group != dropped for name, sign in groups[group].items()
        }
        table.append([dropped, *(f"{score:.3f}" for score in left_out_scores(corpora, directions))])
    typer.echo(markdown(table))


if __name__ == "__main__":
    typer.run(main)
