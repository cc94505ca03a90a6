"""From labelled data to a bundle on disk."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from threadpoolctl import threadpool_limits

from samestory.analysis.lexicon import Lexicon
from samestory.encoding.backends import resolve_encoder
from samestory.encoding.cache import Cache
from samestory.encoding.delta import Delta
from samestory.encoding.encoder import DEFAULT_ENCODER, WORLD_ENCODER, EncoderSpec, Int8
from samestory.errors import InputError
from samestory.progress import say
from samestory.scoring.bundles.bundle import Bundle, EncoderUse, TaskModel, find_bundle, load_bundle
from samestory.scoring.scorer import Scorer
from samestory.tasks import TASKS, Task
from samestory.text.en_v1 import EN_V1
from samestory.text.en_v2 import EN_V2
from samestory.text.world_v1 import WORLD_V1
from samestory_training.data.dataset import Dataset
from samestory_training.data.splitting import ensure_validation
from samestory_training.data.sufficiency import require_trainable
from samestory_training.encoder.tuning import fine_tune, tuning_half
from samestory_training.evaluation.measuring import CACHE_BYTES, macro_f1_by_set
from samestory_training.fitting.bundles import bundle_files, check_destination, write_bundle
from samestory_training.fitting.embeddings import open_embedders, scorers
from samestory_training.fitting.events.task import fit_same_event
from samestory_training.fitting.levels.task import fit_levels, with_developments_of
from samestory_training.fitting.provenance import Credit, source_of
from samestory_training.fitting.topics.task import fit_same_topic
from samestory_training.fitting.vocabularies import fit_lexicon
from samestory_training.fitting.word_pieces import lexicon_of_pieces
from samestory_training.fitting.workbench import Workbench, training_documents
from samestory_training.reporting.report import report_page


@dataclass(frozen=True)
class TrainOptions:
    encoder: str | None = None  # the base bundle's, else the default
    base: str | None = None
    seed: int = 0
    device: str = "auto"
    report: bool = True
    credits: Mapping[str, Credit] = field(default_factory=dict)
    any_language: bool = False  # also implied by the base's pipeline and by the multilingual encoder
    max_tokens: int | None = None
    paper_tokens: int | None = None  # else as `max_tokens`
    long_tokens: int | None = None
    fine_tune: bool = False
    delta: Delta | None = None
    background: Sequence[Dataset] = ()  # teaches the same-event lexicon, and nothing else
    int8: Int8 = "off"


def train_bundle(datasets: Sequence[Dataset], out: Path, options: TrainOptions | None = None) -> Bundle:
    """Fit every task that the data has labels for, and return the bundle as loaded back from `out`."""
    options = options or TrainOptions()
    check_destination(out)
    base = load_bundle(find_bundle(options.base)) if options.base else None
    datasets = uniquely_named(datasets)
    feeds = [dataset for dataset in datasets if dataset.is_feed]
    data = _data_by_task(datasets, base, options.seed)
    kept = {task: model for task, model in base.tasks.items() if task not in data} if base else {}
    encoder = _choose_encoder(options.encoder, base, bool(kept))
    specs: dict[EncoderUse, EncoderSpec] = dict.fromkeys((*data, "paper"), encoder)
    if "granular" in data:
        specs["granular"] = encoder.with_delta(_choose_delta(data["granular"], encoder, base, options))
    elif feeds:
        specs["granular"] = encoder.with_delta(kept["granular"].delta)
    tasks: dict[Task, TaskModel] = {}
    # One BLAS thread: the results do not depend on the machine, and the encoder keeps the cores.
    with open_embedders(specs, options.device, options.int8) as embedders, threadpool_limits(1, "blas"):
        for task, labelled in data.items():
            lexicon = _fit_lexicon(task, labelled, encoder, base, options)
            paper = embedders["paper"], options.paper_tokens
            long_tokens = options.long_tokens if task == "granular" else None
            bench = Workbench(
                task,
                labelled,
                encoder,
                embedders[task],
                lexicon,
                options.seed,
                options.max_tokens,
                paper,
                long_tokens,
            )
            tuned = [each for dataset in labelled if specs[task].delta for each in tuning_half(dataset)]
            model = fit_same_event(bench, tuned) if task == "granular" else fit_same_topic(bench, datasets)
            settings = model.settings.model_copy(update={"fine_tuned": specs[task].delta is not None})
            tasks[task] = replace(model, settings=settings, delta=specs[task].delta)
        say("Measuring the result")
        scorer = Scorer(Bundle(out.name, "", encoder, tasks), embedders, Cache(CACHE_BYTES))
        tasks = {task: _with_record(scorer, task, data[task], options) for task in data}
        if "granular" in tasks and base:
            tasks["granular"] = with_developments_of(base, tasks["granular"], encoder)
        models = {**kept, **tasks}
        if feeds:
            scorer_of = scorers(Bundle(out.name, "", encoder, models), embedders)
            models["granular"] = fit_levels(
                scorer_of, models["granular"], feeds, options.seed, options.credits
            )
        files = bundle_files(encoder, models)
        if options.report and data:
            files["report.html"] = report_page(scorer, tasks, data).encode()
    write_bundle(out, files)
    return load_bundle(out)


def without_train(dataset: Dataset) -> Dataset:
    """For data that may choose settings and be reported on, but must not be fitted."""
    return Dataset(
        dataset.name,
        [document for document in dataset.documents if document.split != "train"],
        {task: [pair for pair in pairs if pair.split != "train"] for task, pairs in dataset.pairs.items()},
    )


def uniquely_named(datasets: Sequence[Dataset]) -> list[Dataset]:
    names = [dataset.name for dataset in datasets]
    return [
        replace(dataset, name=f"{dataset.name} ({at + 1})") if names.count(dataset.name) > 1 else dataset
        for at, dataset in enumerate(datasets)
    ]


def _data_by_task(datasets: Sequence[Dataset], base: Bundle | None, seed: int) -> dict[Task, list[Dataset]]:
    """A feed's stories are wider than events, so they fit the same-event task only if nothing else does."""
    data = {}
    for task in TASKS:
        labelled = [dataset for dataset in datasets if task in dataset.pairs]
        if task == "granular" and (
            (base and task in base.tasks) or not all(each.is_feed for each in labelled)
        ):
            labelled = [dataset for dataset in labelled if not dataset.is_feed]
        if labelled:
            data[task] = ensure_validation(labelled, task, seed)
            require_trainable(data[task], task)
    return data


def _choose_encoder(name: str | None, base: Bundle | None, keeps_tasks: bool) -> EncoderSpec:
    encoder = resolve_encoder(name) if name else base.encoder if base else DEFAULT_ENCODER
    if base and keeps_tasks and encoder != base.encoder:
        raise InputError(
            "encoder_mismatch",
            f"--base {base.name} was trained with {base.encoder.name}, so its tasks cannot be kept "
            f"beside {encoder.name}; drop --base or --encoder",
        )
    return encoder


def _choose_delta(
    datasets: Sequence[Dataset], encoder: EncoderSpec, base: Bundle | None, options: TrainOptions
) -> Delta | None:
    if options.fine_tune:
        return fine_tune(datasets, encoder, options.device, options.seed)
    if not options.delta and base and base.encoder == encoder and "granular" in base.tasks:
        return base.tasks["granular"].delta
    return options.delta


def _fit_lexicon(
    task: Task, datasets: Sequence[Dataset], encoder: EncoderSpec, base: Bundle | None, options: TrainOptions
) -> Lexicon:
    say("Counting terms")
    documents = training_documents([*datasets, *(options.background if task == "granular" else ())])
    inherited = (
        [model.lexicon for model in base.tasks.values() if model.lexicon.pipeline is WORLD_V1] if base else []
    )
    if not (options.any_language or inherited or encoder == WORLD_ENCODER):
        # Topics need no cues, which are most of what en.v2 adds.
        return fit_lexicon(documents, EN_V2 if task == "granular" else EN_V1)
    prior = (
        max(inherited, key=lambda each: len(each.terms))
        if inherited
        else lexicon_of_pieces(encoder, WORLD_V1)
    )
    return fit_lexicon(documents, WORLD_V1, prior)


def _with_record(scorer: Scorer, task: Task, datasets: Sequence[Dataset], options: TrainOptions) -> TaskModel:
    model = scorer.bundle.task(task)
    background = options.background if task == "granular" else ()
    record = {
        "metrics": {
            **model.settings.metrics,
            "valid": macro_f1_by_set(scorer, task, datasets, "valid"),
            "test": macro_f1_by_set(scorer, task, datasets, "test"),
        },
        "sources": [
            source_of(each, task, options.seed, options.credits) for each in (*datasets, *background)
        ],
    }
    return replace(model, settings=model.settings.model_copy(update=record))
