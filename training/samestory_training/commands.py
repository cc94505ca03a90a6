"""samestory train and samestory evaluate"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, get_args

import typer

from samestory.cli.options import DeviceOption, JsonOption
from samestory.errors import InputError
from samestory.tasks import TASKS
from samestory_training.data.dataset import Dataset, Split
from samestory_training.data.options import (
    ColumnOption,
    DataArgument,
    DayFirstOption,
    TaskOption,
    columns_from,
)

if TYPE_CHECKING:
    from samestory.scoring.bundles.bundle import Bundle
    from samestory_training.data.columns import Columns


def train(
    out: Annotated[Path, typer.Option(metavar="DIR/NAME", help="The bundle's folder, which names it.")],
    data: Annotated[list[Path] | None, get_args(DataArgument)[1]] = None,
    base: Annotated[
        str | None,
        typer.Option(
            metavar="BUNDLE", help="Keep this bundle's encoder, and its tasks where DATA has no labels."
        ),
    ] = None,
    corrections: Annotated[
        Path | None,
        typer.Option(
            metavar="EXPORT", help="In place of DATA: adjust --base to a collection's moves and merges."
        ),
    ] = None,
    encoder: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="A sentence-transformers name or folder.", show_default="all-MiniLM-L6-v2"
        ),
    ] = None,
    fine_tune: Annotated[
        bool, typer.Option("--fine-tune", help="Also fine-tune the encoder for events. Needs torch.")
    ] = False,
    delta: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", exists=True, dir_okay=False, help="Use this earlier fine-tuning for events."
        ),
    ] = None,
    any_language: Annotated[
        bool, typer.Option("--any-language", help="Read text as `world` does; for a multilingual --encoder.")
    ] = False,
    max_tokens: Annotated[
        int | None,
        typer.Option(min=8, help="How much of an article the encoder reads.", show_default="chosen on valid"),
    ] = None,
    paper_tokens: Annotated[
        int | None, typer.Option(min=8, help="The same for `paper`.", show_default="--max-tokens, else all")
    ] = None,
    long_tokens: Annotated[
        int | None,
        typer.Option(min=8, help="Fewer, for the event of two long articles.", show_default="--max-tokens"),
    ] = None,
    background: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Unlabelled articles that teach which words are rare. Repeatable."),
    ] = None,
    validate_on: Annotated[
        list[Path] | None,
        typer.Option(metavar="DATA", help="Data that chooses settings but is never fitted. Repeatable."),
    ] = None,
    credits: Annotated[
        Path | None, typer.Option(metavar="FILE", help="JSON with each data set's credit and licence.")
    ] = None,
    report: Annotated[bool, typer.Option(help="Leave report.html, which quotes DATA, in the bundle.")] = True,
    seed: Annotated[int, typer.Option(min=0, max=2**31 - 1, help="Fixes every random choice.")] = 0,
    device: DeviceOption = None,
    column: ColumnOption = None,
    task: TaskOption = "granular",
    day_first: DayFirstOption = None,
) -> None:
    """Fit a bundle on labelled pairs or articles, or on editors' corrections."""
    from samestory.encoding.delta import Delta
    from samestory.settings import read_settings
    from samestory_training.data.loading import load_dataset
    from samestory_training.fitting.background import load_background
    from samestory_training.fitting.provenance import fingerprint, read_credits
    from samestory_training.pipeline import TrainOptions, train_bundle, without_train
    from samestory_training.reporting.summaries import training_summary

    columns = columns_from(column, task, day_first)
    settings = read_settings(device=device)
    device = settings.device
    if corrections:
        from samestory_training.corrections.learning import corrections_summary, learn_from_corrections

        for_fitting = (encoder, fine_tune, delta, any_language, max_tokens, paper_tokens, long_tokens)
        if not base or any((data, *for_fitting, background, validate_on)):
            raise InputError(
                "invalid_option", "--corrections needs --base, and takes no DATA or options for fitting"
            )
        typer.echo(corrections_summary(learn_from_corrections(base, corrections, out, device, seed)))
        return
    if not data:
        raise InputError("invalid_option", "give DATA to fit on, or --base and --corrections")
    if fine_tune and delta:
        raise InputError("invalid_option", "--fine-tune makes a delta, so it cannot go with --delta")
    options = TrainOptions(
        encoder,
        base,
        seed,
        device,
        report,
        read_credits(credits) if credits else {},
        any_language=any_language,
        max_tokens=max_tokens,
        paper_tokens=paper_tokens,
        long_tokens=long_tokens,
        fine_tune=fine_tune,
        delta=Delta(delta.read_bytes()) if delta else None,
        background=[load_background(path) for path in background or ()],
        int8="on" if settings.int8 == "on" else "off",  # `auto` would make a bundle depend on the processor
    )
    datasets = [load_dataset(path, columns, seed) for path in data]
    datasets += [
        without_train(load_dataset(path, columns, seed, unsplit="valid")) for path in validate_on or ()
    ]
    bundle = train_bundle(datasets, out, options)
    typer.echo(training_summary(bundle, {fingerprint(dataset) for dataset in datasets}))
    page = out / "report.html"
    typer.echo(f"\nWrote {out}, version {bundle.version}." + f" See {page}." * page.exists())


def evaluate(
    bundle: Annotated[str, typer.Argument(metavar="BUNDLE", help="A bundle's folder, or `news` or `world`.")],
    data: DataArgument,
    as_json: JsonOption = False,
    split: Annotated[Split, typer.Option(help="The split to report on.")] = "test",
    views: Annotated[
        bool,
        typer.Option(
            "--views", help="Also score event pairs as headlines, HTML, capitals and in boilerplate."
        ),
    ] = False,
    view: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this one of --views. Repeatable.")
    ] = None,
    cases: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also check records with `a`, `b` and the relation to `expect`."),
    ] = None,
    floors: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Fail if a figure is under its floor in this JSON file."),
    ] = None,
    device: DeviceOption = None,
    column: ColumnOption = None,
    task: TaskOption = "granular",
    day_first: DayFirstOption = None,
) -> None:
    """Measure a bundle on labelled pairs or articles, or on feeds with `development` labels."""
    from samestory.encoding.cache import Cache
    from samestory.progress import say
    from samestory.scoring.bundles.bundle import find_bundle, load_bundle
    from samestory.scoring.judge import Judge
    from samestory.scoring.scorer import Scorer
    from samestory.settings import read_settings
    from samestory_training.evaluation.checks import check_floors, evaluate_cases, read_floors
    from samestory_training.evaluation.feeds import evaluate_feeds, feeds_of
    from samestory_training.evaluation.measuring import CACHE_BYTES, VIEWS, evaluate_task, pairs_by_set
    from samestory_training.fitting.embeddings import open_embedders
    from samestory_training.pipeline import uniquely_named
    from samestory_training.reporting.summaries import evaluation_summary

    loaded = load_bundle(find_bundle(bundle))
    least = read_floors(floors, loaded.name) if floors else {}
    if unknown := set(view or ()) - VIEWS.keys():
        raise InputError("invalid_option", f"--view takes {', '.join(VIEWS)}, not {min(unknown)}")
    chosen = [name for name in VIEWS if views or name in (view or ())]
    columns = columns_from(column, task, day_first)
    datasets = uniquely_named([_unseen_part(loaded, path, columns, split) for path in data])
    feeds = [feed for dataset in datasets for feed in feeds_of(dataset, split) if "granular" in loaded.tasks]
    datasets = [dataset for dataset in datasets if dataset.name not in {feed.name for feed in feeds}]
    sets = {each: found for each in TASKS if (found := pairs_by_set(datasets, each, split))}
    for dataset in datasets:
        if not any(dataset.pairs_in(each, split) for each in loaded.tasks):
            say(f"{dataset.name} has no {split} pairs for a task of {loaded.name}")
    if not (feeds or sets.keys() & loaded.tasks.keys()):
        raise InputError("too_few_pairs", "there is nothing to measure; see --split and --task")
    result: dict[str, Any] = {"model": {"name": loaded.name, "version": loaded.version}, "split": split}
    settings = read_settings(device=device)
    with open_embedders(loaded.encoders, settings.device, settings.int8) as embedders:
        scorer = Scorer(loaded, embedders, Cache(CACHE_BYTES))
        if feeds:
            result["feeds"] = evaluate_feeds(Judge.of(scorer), feeds)
        if cases:
            result["cases"] = evaluate_cases(scorer, cases)
        for each in filter(sets.__contains__, loaded.tasks):
            result[each] = evaluate_task(scorer, each, sets[each], chosen if each == "granular" else ())
    typer.echo(json.dumps(result, indent=1) if as_json else evaluation_summary(result))
    check_floors(result, least)


def _unseen_part(bundle: "Bundle", path: Path, columns: "Columns", split: Split) -> Dataset:
    """Data without splits is measured whole, unless the bundle was fitted on it: then split as it was."""
    from samestory_training.data.loading import load_dataset
    from samestory_training.fitting.provenance import fingerprint

    whole = load_dataset(path, columns, unsplit=split)
    tasks = [model.settings for model in bundle.tasks.values()]
    parts = [part for task in tasks for part in (task, task.story, task.development) if part]
    sources = [source for part in parts for source in part.sources]
    seed = {source.fingerprint: source.seed for source in sources if "train" in source.splits}.get(
        fingerprint(whole)
    )
    return whole if seed is None else load_dataset(path, columns, seed)
