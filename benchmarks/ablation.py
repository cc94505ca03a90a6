"""What each group of same-event features is worth on a corpus that was left out of training.

python -m benchmarks.ablation DATA. Uses the train and valid splits only.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Annotated

import typer

from samestory.scoring.bundles.bundle import ENGLISH_MODEL, find_bundle, load_bundle
from samestory_training.data.loading import load_dataset
from samestory_training.encoder.tuning import tuning_half
from samestory_training.fitting.classifying.classifiers import Directions
from samestory_training.fitting.embeddings import open_embedder
from samestory_training.fitting.events.features import EMBEDDING_FEATURES, FEATURE_GROUPS
from samestory_training.fitting.events.recipes import Recipe, precision_of
from samestory_training.fitting.events.samples import explicable, made_up_samples, real_samples, untuned
from samestory_training.fitting.workbench import Sample, Workbench
from samestory_training.reporting.summaries import markdown

_GROUPS = {**FEATURE_GROUPS, "embedding": EMBEDDING_FEATURES}
_VIEWS = {
    "articles": "",
    "teasers": ", teasers",
    "headline and article": ", headline and article",
    "headlines": ", headlines",
}


@dataclass(frozen=True)
class Trial:
    recipe: Recipe
    judged: Sequence[Sample]  # without the events that the encoder was fine-tuned on

    def scores(self, directions: Directions) -> list[float]:
        """Average precision in each view, as the mean over the corpora left out."""
        by_corpus = []
        for corpus in dict.fromkeys(each.corpus for each in self.judged):
            model = self.recipe.fit(directions, without=corpus)
            views = ([each for each in self.judged if each.name == corpus + view] for view in _VIEWS.values())
            by_corpus.append([precision_of(model, view) for view in views])
        return [mean(column) for column in zip(*by_corpus, strict=True)]


def prepare(data: Path, fine_tuned: bool) -> Trial:
    bundle = load_bundle(find_bundle(ENGLISH_MODEL))
    model = bundle.task("granular")
    hybrid = model.settings.hybrid
    datasets = [load_dataset(data / "events" / name) for name in ("ecbplus", "gvc", "allsides")]
    with open_embedder(bundle.encoder_of("granular") if fine_tuned else bundle.encoder) as embedder:
        bench = Workbench(
            "granular", datasets, bundle.encoder, embedder, model.lexicon, long_tokens=hybrid.long_tokens
        )
        train, valid = bench.pairs("train"), bench.pairs("valid")
        real, judged = (
            [each for samples in real_samples(bench, pairs) for each in samples]
            for pairs in (train, {name: train[name] + valid[name] for name in train})
        )
        invented = list(made_up_samples(bench, train).values())
        bench.embed(real + judged + invented, hybrid.max_tokens, hybrid.weight)
    tuned = [each for dataset in datasets for each in tuning_half(dataset)]
    return Trial(Recipe(real, [*map(explicable, invented)]), untuned(judged, tuned))


def main(
    data: Path,
    without: Annotated[list[str] | None, typer.Option(help="Only these groups, or `fine-tuning`.")] = None,
) -> None:
    trial = prepare(data, fine_tuned=True)
    table = [["average precision without", *_VIEWS]]
    for dropped in ("nothing", *(without or ("fine-tuning", *_GROUPS))):
        directions = {
            name: sign for group in _GROUPS if group != dropped for name, sign in _GROUPS[group].items()
        }
        scores = (prepare(data, fine_tuned=False) if dropped == "fine-tuning" else trial).scores(directions)
        table.append([dropped, *(f"{score:.3f}" for score in scores)])
    typer.echo(markdown(table))


if __name__ == "__main__":
    typer.run(main)
