"""What each group of features is worth to the two levels: python -m benchmarks.developments_ablation DATA RSS

RSS is the file that samestory_training.news.rss_feed writes. Fits on train and measures on valid,
at the shipped thresholds.
"""

from dataclasses import replace
from pathlib import Path

import typer

import samestory_training
from samestory.scoring.bundles.bundle import ENGLISH_MODEL, TaskModel, find_bundle, load_bundle
from samestory.scoring.judge import Judge
from samestory.stories.batch.preparing import prepared
from samestory.stories.pairs import untracked
from samestory_training.data.loading import load_dataset
from samestory_training.evaluation.feeds import FIGURES, evaluate_feeds, feeds_of
from samestory_training.fitting.embeddings import open_embedders, scorers
from samestory_training.fitting.levels.development import DEVELOPMENT_FEATURES, development_examples
from samestory_training.fitting.levels.story import STORY_FEATURES, story_examples
from samestory_training.fitting.levels.task import DEVELOPMENT_ROUNDS, STORY_ROUNDS
from samestory_training.fitting.levels.trees import Examples, directions_of, fit_trees
from samestory_training.reporting.summaries import FEED_HEADINGS, markdown


def main(data: Path, rss: Path) -> None:
    written = Path(samestory_training.__file__).with_name("news") / "written_feed.csv"
    uci, rss_en, *others = map(
        load_dataset, (data / "developments/uci", data / "developments/rss_en", rss, written)
    )
    train = [feed for each in (uci, *others) for feed in feeds_of(each, "train")]
    valid = [feed for each in (uci, rss_en) for feed in feeds_of(each, "valid")]
    bundle = load_bundle(find_bundle(ENGLISH_MODEL))
    shipped = bundle.task("granular")
    with open_embedders(bundle.encoders) as embedders:
        scorer_of = scorers(bundle, embedders)
        scorer = scorer_of(shipped)
        for_stories: list[Examples] = []
        for_developments: list[Examples] = []
        for feed in train:
            readings = prepared(scorer, feed.articles, untracked)
            for_stories += story_examples(scorer, feed, readings, 0)
            for_developments += development_examples(
                scorer, feed, readings, feed.grouped(Judge.of(scorer))[0], 0
            )

        def row(name: str, model: TaskModel) -> None:
            mean = evaluate_feeds(Judge.of(scorer_of(model)), valid)["mean"]
            cells = (f"{mean[figure]['value']:.3f}" for figure in FIGURES[:3])
            print(f"| {name} | {' | '.join(cells)} |", flush=True)

        print(markdown([["without", *FEED_HEADINGS[:3]]], aligned=False))
        row("nothing", shipped)
        for level in ("story", "development"):
            settings = shipped.settings.model_copy(update={level: None})
            row(f"the {level} model", replace(shipped, settings=settings, **{level: None}))  # type: ignore[arg-type]
        for group in STORY_FEATURES:
            trees = fit_trees(for_stories, directions_of(STORY_FEATURES, group), STORY_ROUNDS, 0)
            row(f"stories: {group}", replace(shipped, story=trees))
        for group in DEVELOPMENT_FEATURES:
            trees = fit_trees(
                for_developments, directions_of(DEVELOPMENT_FEATURES, group), DEVELOPMENT_ROUNDS, 0
            )
            row(f"developments: {group}", replace(shipped, development=trees))


if __name__ == "__main__":
    typer.run(main)
