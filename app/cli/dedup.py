"""samestory dedup"""

import pickle
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.dedup_rows import Report, say_fault
from app.cli.file_options import ArticlesArgument, ColumnOption, DayFirstOption, EncodingOption, OutOption
from app.cli.options import DeviceOption, ModelOption, ModelsOption
from app.errors import InputError
from app.files import Reading, Row, named_columns, read_articles, write_rows
from app.progress import say, track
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
    from app.scoring.engine import Engine
    from app.stories.grouping import group_articles
    from app.stories.judge import Judge
    from app.stories.outcomes import outcomes_of

    rows = list(map(_checked, read))
    usable = {place: row.article for place, row in enumerate(rows) if row.article}
    given = [article.id for article in usable.values() if article.id is not None]
    ids = given if report.goes_by_ids(len(usable), len(given)) else list(map(str, usable))
    with closing(Engine.for_stories(settings)) as engine:
        judge = Judge.of(engine.scorer(model), method, threshold)
        outcomes = iter(outcomes_of(group_articles(judge, list(usable.values()), ids, track), ids))
    yield from ((row, next(outcomes) if row.article else None) for row in rows)


def _on_ray(rows: Iterable[Row], report: Report, address: str, job: "Job") -> _Grouped:
    """The users' own fields wait on this machine's disk, since no task needs them."""
    from app.stories.archive.driver import Archive
    from app.stories.archive.on_ray import connected

    def articles() -> Iterator[Article | None]:
        for row in rows:
            pickle.dump((row.file, row.line, row.fields, None, row.error), waiting)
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
