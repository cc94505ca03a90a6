"""samestory dedup"""

import pickle
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain, islice
from tempfile import TemporaryFile
from typing import IO, TYPE_CHECKING, Annotated

import typer

from app.cli.dedup_rows import Report, say_fault
from app.cli.file_options import ArticlesArgument, ColumnOption, DayFirstOption, EncodingOption, OutOption
from app.cli.options import DeviceOption, ModelOption, ModelsOption
from app.errors import InputError
from app.files import Reading, Row, named_columns, read_articles, write_rows
from app.progress import progress, say, track
from app.records.article import Article
from app.tasks import Method

if TYPE_CHECKING:
    from app.settings import Settings
    from app.stories.archive.job import Job
    from app.stories.outcomes import Outcome

_Grouped = Generator[tuple[Row, "Outcome | None"], None, None]
_PART_SIZE = 20_000


def dedup(
    paths: ArticlesArgument,
    out: OutOption = None,
    method: Annotated[Method, typer.Option(help="What scores a pair.")] = "fast",
    threshold: Annotated[float | None, typer.Option(help="From 0 to 1; replaces the tuned one.")] = None,
    column: ColumnOption = None,
    day_first: DayFirstOption = None,
    encoding: EncodingOption = None,
    model: ModelOption = "news",
    models: ModelsOption = None,
    device: DeviceOption = None,
    ray: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS", help="Work on the Ray cluster at HOST:PORT; `local` starts one here."
        ),
    ] = None,
    part_size: Annotated[
        int | None,
        typer.Option(min=2, help="With --ray: the articles in one task.", show_default=f"{_PART_SIZE}"),
    ] = None,
) -> None:
    """Group articles into stories. Writes each record with its `story`, `relation`, `copy_of` and more."""
    from app.settings import read_settings

    if threshold is not None and not 0 <= threshold <= 1:
        raise InputError("invalid_option", "--threshold must be from 0 to 1")
    if not ray and (part_size or ray is not None):
        raise InputError("invalid_option", "give --ray an address such as HOST:6379, or `local`")
    settings = read_settings(models=models, device=device)
    named, max_chars, report = named_columns(column or ()), settings.max_article_chars, Report()
    # Opened before the work, so that a wrong path does not come to light after minutes.
    with (
        write_rows(out) as write,
        read_articles(
            paths, named, day_first=day_first, encoding=encoding, max_chars=max_chars, output=out
        ) as reading,
    ):
        rows = _read(reading, report)
        if ray:
            from app.stories.archive.job import Job

            job = Job.of(settings, model, method, threshold, part_size or _PART_SIZE)
            grouped = _on_ray(rows, report, ray, job)
        else:
            grouped = _in_this_process(rows, report, settings, model, method, threshold)
        with closing(grouped):
            report.write(grouped, write)
    report.summarise()


def _read(reading: Reading, report: Report) -> Iterator[Row]:
    yield from map(report.see, reading)
    if report.first_file:
        say(reading.columns.describe())


def _in_this_process(
    read: Iterable[Row],
    report: Report,
    settings: "Settings",
    model: str,
    method: Method,
    threshold: float | None,
) -> _Grouped:
    """Only readings are held in memory, and the encoder starts with the first rows."""
    from app.scoring.engine import Engine
    from app.stories.grouping import group_readings
    from app.stories.judge import Judge
    from app.stories.outcomes import outcomes_of
    from app.stories.preparing import prepared

    given: list[str | None] = []
    is_usable: list[bool] = []

    def articles() -> Iterator[Article]:
        with progress("Analysing") as show:
            for row in map(_checked, read):
                _set_aside(row, waiting)
                is_usable.append(row.article is not None)
                if row.article:
                    given.append(row.article.id)
                    show(len(given), None)
                    yield row.article

    with TemporaryFile() as waiting, closing(Engine.for_stories(settings)) as engine:
        unread = articles()
        if not (first := list(islice(unread, 1))):  # which needs no model to tell
            report.goes_by_ids(0, 0)
        judge = Judge.of(engine.scorer(model), method, threshold)
        readings = prepared(judge.scorer, chain(first, unread), track)
        ids = [each for each in given if each is not None]
        if not report.goes_by_ids(len(given), len(ids)):
            ids = [str(place) for place, usable in enumerate(is_usable) if usable]
        outcomes = iter(outcomes_of(group_readings(judge, readings, ids, track), ids))
        waiting.seek(0)
        for usable in is_usable:
            yield Row(*pickle.load(waiting)), next(outcomes) if usable else None


def _on_ray(rows: Iterable[Row], report: Report, address: str, job: "Job") -> _Grouped:
    from app.stories.archive.driver import Archive
    from app.stories.archive.on_ray import connected

    def articles() -> Iterator[Article | None]:
        for row in rows:
            _set_aside(row, waiting)
            yield row.article

    with TemporaryFile() as waiting, connected(address) as runner:
        archive = Archive(runner, job, articles())
        waiting.seek(0)
        if not archive.usable:
            for place in range(archive.rows):
                _with_fault(Row(*pickle.load(waiting)), archive.faults.get(place))
        by_ids = report.goes_by_ids(archive.usable, archive.with_ids)
        for place, outcome in enumerate(archive.outcomes(by_ids)):
            yield _with_fault(Row(*pickle.load(waiting)), archive.faults.get(place)), outcome


def _set_aside(row: Row, waiting: IO[bytes]) -> None:
    """The users' own fields wait on this machine's disk, since grouping does not need them."""
    pickle.dump((row.file, row.line, row.fields, None, row.error), waiting)


def _checked(row: Row) -> Row:
    """With an error if it has no words."""
    from app.text.content import content_of

    try:
        if row.article:
            content_of(row.article)
    except InputError as error:
        return _with_fault(row, error)
    return row


def _with_fault(row: Row, error: InputError | None) -> Row:
    if error:
        say_fault(row, error)
    return replace(row, article=None, error=error) if error else row
