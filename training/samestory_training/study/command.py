"""`samestory study`. Imported for every `--help`, so the study itself is imported only when it runs."""

from pathlib import Path
from typing import Annotated, Any

import typer

from samestory_training.data.options import (
    ColumnOption,
    DataArgument,
    DayFirstOption,
    TaskOption,
    columns_from,
)
from samestory_training.study.extras import needs_extra
from samestory_training.study.settings import Settings


def _model(description: str) -> Any:
    return typer.Option(help=description, rich_help_panel="Models")


def _budget(description: str, least: float | None = None) -> Any:
    return typer.Option(help=description, min=least, rich_help_panel="Budget")


def study(
    data: DataArgument,
    out: Annotated[Path, typer.Option(help="Folder for the tables, the plot and the finished cells.")],
    method: Annotated[
        list[str] | None,
        typer.Option(
            help="Repeatable or comma-separated; all by default: tfidf, wmd, wme, sif, sif-glove, rt, lf, "
            "st-rt, st, tfidf-e2e, rt-e2e, hybrid."
        ),
    ] = None,
    vectors: Annotated[
        str, _model("For wmd, wme, sif: word2vec or GloVe file, or spaCy model.")
    ] = Settings.vectors,
    glove: Annotated[str | None, _model("For sif-glove: a GloVe file.")] = Settings.glove,
    roberta: Annotated[str, _model("For rt and rt-e2e: a name or a folder.")] = Settings.roberta,
    longformer: Annotated[str, _model("For lf.")] = Settings.longformer,
    sts_roberta: Annotated[
        str, _model("For st-rt: the paper's sentence transformer.")
    ] = Settings.sts_roberta,
    encoder: Annotated[str, _model("For st and hybrid: a sentence transformer.")] = Settings.encoder,
    wmd_words: Annotated[int | None, _budget("Content words that wmd and wme read.", 1)] = Settings.wmd_words,
    wme_documents: Annotated[int, _budget("Random documents of wme.", 2)] = Settings.wme_documents,
    roberta_tokens: Annotated[int, _budget("Tokens of a text that rt reads.", 8)] = Settings.roberta_tokens,
    longformer_tokens: Annotated[int, _budget("The same for lf.", 8)] = Settings.longformer_tokens,
    tune_tokens: Annotated[int, _budget("Tokens of a pair that rt-e2e reads.", 8)] = Settings.tune_tokens,
    tune_pairs: Annotated[
        int | None, _budget("Training pairs of rt-e2e; half as many set its threshold.", 4)
    ] = Settings.tune_pairs,
    tune_epochs: Annotated[int, _budget("Passes over those pairs.", 1)] = Settings.tune_epochs,
    tune_batch: Annotated[int, _budget("Pairs in one step.", 1)] = Settings.tune_batch,
    tune_rate: Annotated[float, _budget("Peak learning rate.", 1e-9)] = Settings.tune_rate,
    frozen_layers: Annotated[
        int, _budget("Lower layers that rt-e2e leaves alone.", 0)
    ] = Settings.frozen_layers,
    bf16: Annotated[bool, _budget("Run rt, lf and rt-e2e in bfloat16.")] = Settings.bf16,
    device: Annotated[str, typer.Option(help="auto, cpu, cuda, cuda:N or mps.")] = Settings.device,
    seed: Annotated[int, typer.Option(min=0, help="For splits, samples and models.")] = Settings.seed,
    column: ColumnOption = None,
    task: TaskOption = "granular",
    day_first: DayFirstOption = None,
) -> None:
    """Compare the paper's methods on your data, and sweep the weight w. An interrupted run resumes."""
    settings = Settings(
        vectors=vectors,
        glove=glove,
        roberta=roberta,
        longformer=longformer,
        sts_roberta=sts_roberta,
        encoder=encoder,
        wmd_words=wmd_words,
        wme_documents=wme_documents,
        roberta_tokens=roberta_tokens,
        longformer_tokens=longformer_tokens,
        tune_tokens=tune_tokens,
        tune_pairs=tune_pairs,
        tune_epochs=tune_epochs,
        tune_batch=tune_batch,
        tune_rate=tune_rate,
        frozen_layers=frozen_layers,
        device=device,
        bf16=bf16,
        seed=seed,
    )
    with needs_extra("study"):
        from samestory_training.data.loading import load_dataset
        from samestory_training.study.comparison import choose_methods, run_study

        methods = choose_methods(method or [])
        datasets = [load_dataset(path, columns_from(column, task, day_first), seed) for path in data]
        typer.echo(run_study(datasets, methods, settings, out), nl=False)
