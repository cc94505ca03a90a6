"""`samestory corpus`. Imported for every `--help`, so each command imports its work only when it runs."""

import time
from pathlib import Path
from typing import Annotated, Literal

import typer

from samestory.errors import InputError, UnavailableError
from samestory_training.data.options import ColumnOption, DayFirstOption, columns_from
from samestory_training.study.extras import needs_extra
from samestory_training.study.settings import Settings

corpus = typer.Typer(
    help="Build a labelled data set from news feeds, as the paper did.", no_args_is_help=True
)


@corpus.command()
def collect(
    feeds: Annotated[
        Path, typer.Argument(help="One feed a line, with an optional topic; or a table, or OPML.")
    ],
    out: Annotated[Path, typer.Option(help="Folder that the articles are added to.")],
    once: Annotated[bool, typer.Option("--once", help="Poll once and stop.")] = False,
    every: Annotated[float, typer.Option(min=0.0001, max=8760, help="Hours between polls.")] = 3,
    timeout: Annotated[float, typer.Option(min=0.1, max=3600, help="Seconds for one download.")] = 20,
    max_bytes: Annotated[
        int, typer.Option(min=1, help="Largest feed or page, once decompressed.")
    ] = 5_000_000,
    delay: Annotated[float, typer.Option(min=0, max=3600, help="Seconds between requests to one site.")] = 1,
) -> None:
    """Poll RSS and Atom feeds, and keep the title, body, date and images of each new article."""
    with needs_extra("corpus"):
        from samestory.following.fetching import Limits
        from samestory.progress import say
        from samestory_training.corpus.gathering.archive import Archive
        from samestory_training.corpus.gathering.collecting import poll
        from samestory_training.corpus.gathering.crawling import Crawler
        from samestory_training.corpus.gathering.feeds import read_feeds

    listed = read_feeds(feeds)
    with Archive.open(out) as archive:
        while True:
            next_poll = time.monotonic() + every * 3600
            reports = poll(listed, archive, Crawler(Limits(timeout, max_bytes), delay))
            typer.echo("\n".join(map(str, reports)))
            if once:
                break
            wait = max(0.0, next_poll - time.monotonic())
            say(f"next poll in {wait / 60:.0f} minutes; Ctrl-C stops")
            time.sleep(wait)
    if all(report.failure for report in reports):
        raise UnavailableError("no_feed_read", "no feed could be read")


@corpus.command()
def pairs(
    articles: Annotated[Path, typer.Argument(help="The folder of `collect`, or a file of dated articles.")],
    out: Annotated[Path, typer.Option(help="New folder for the sheets and their key.")],
    count: Annotated[int, typer.Option(min=1, help="Pairs to label, a third from each bin.")] = 1500,
    vectors: Annotated[str, typer.Option(help="word2vec or GloVe file, or spaCy model.")] = Settings.vectors,
    positive: Annotated[float, typer.Option(help="Least proxy of a likely positive.")] = 0.6,
    hard: Annotated[float, typer.Option(help="Least proxy of a hard negative.")] = 0.4,
    easy: Annotated[float, typer.Option(help="An easy negative has a proxy below this.")] = 0.25,
    days: Annotated[float, typer.Option(min=0, help="Most days between the sides of a likely positive.")] = 3,
    labellers: Annotated[int, typer.Option(min=1, help="Sheets to write.")] = 3,
    golden: Annotated[Path | None, typer.Option(help="Labelled pairs to use as golden questions.")] = None,
    sheet_format: Annotated[Literal["xlsx", "csv"], typer.Option("--format", help="Of the sheets.")] = "xlsx",
    seed: Annotated[int, typer.Option(min=0, help="For the choice and the order of the pairs.")] = 0,
    column: ColumnOption = None,
    day_first: DayFirstOption = None,
) -> None:
    """Choose likely positives, hard negatives and easy negatives, and write sheets for labelling."""
    if not -1 <= easy <= hard <= positive <= 1:
        raise InputError("invalid_option", "the cut-offs must keep -1 <= --easy <= --hard <= --positive <= 1")
    with needs_extra("corpus"):
        from samestory_training.corpus.asking.questions import STOCK_GOLDEN, questions_of, save_key
        from samestory_training.corpus.asking.sheets import write_sheets
        from samestory_training.corpus.batch import propose_pairs, read_articles, summary_of
        from samestory_training.corpus.folders import make_empty_folder
        from samestory_training.corpus.selection import Cutoffs
        from samestory_training.study.scorers.word_vectors import WordVectors

        documents = read_articles(articles, columns_from(column, day_first=day_first))
        make_empty_folder(out)
        word_vectors = WordVectors.load(vectors)

    candidates = propose_pairs(documents, word_vectors, count, Cutoffs(positive, hard, easy, days), seed)
    questions = questions_of(candidates, golden or STOCK_GOLDEN, seed)
    save_key(questions, out)
    sheets = write_sheets(questions, out, labellers, sheet_format, seed)
    typer.echo(summary_of(candidates))
    typer.echo(
        f"{len(candidates):,} pairs and {len(questions) - len(candidates)} golden questions in each of:"
    )
    typer.echo("\n".join(map(str, sheets)))


@corpus.command()
def labels(
    batch: Annotated[Path, typer.Argument(help="The folder that `pairs` wrote.")],
    sheets: Annotated[list[Path], typer.Argument(help="The filled sheets.")],
    out: Annotated[Path, typer.Option(help="New data folder, for `train` and `study`.")],
    pass_mark: Annotated[
        float, typer.Option(min=0, max=1, help="Share of golden answers that a labeller must get right.")
    ] = 0.8,
    min_votes: Annotated[int, typer.Option(min=1, help="Fewest votes that can decide a pair.")] = 2,
) -> None:
    """Drop careless labellers, take the majority of the rest, and write a data folder split by time."""
    from samestory_training.corpus.labelling import write_labels

    typer.echo(write_labels(batch, sheets, out, pass_mark, min_votes))
