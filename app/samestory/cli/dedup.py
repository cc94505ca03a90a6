"""samestory dedup"""

from collections.abc import Iterator
from contextlib import ExitStack, closing
from tempfile import TemporaryFile
from typing import Annotated

import typer

from samestory.cli.file_options import (
    ArticlesArgument,
    ColumnOption,
    DayFirstOption,
    EncodingOption,
    OutOption,
)
from samestory.cli.options import DeviceOption, ModelOption, ModelsOption
from samestory.errors import InputError
from samestory.files import named_columns, read_articles, write_rows
from samestory.progress import say
from samestory.records.article import Article
from samestory.tasks import AUTO_MODEL, Method

_PART_SIZE = 20_000


def dedup(
    paths: ArticlesArgument,
    out: OutOption = None,
    method: Annotated[Method, typer.Option(help="What scores a pair.")] = "fast",
    threshold: Annotated[float | None, typer.Option(help="From 0 to 1; replaces the tuned one.")] = None,
    development_threshold: Annotated[
        float | None, typer.Option(help="The same for developments. Higher calls more articles news.")
    ] = None,
    column: ColumnOption = None,
    day_first: DayFirstOption = None,
    encoding: EncodingOption = None,
    model: ModelOption = AUTO_MODEL,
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
    """Group articles into stories. Writes each record with its `story`, `development`, `repeats` and more."""
    from samestory.cli.dedup_rows import WaitingRows
    from samestory.library.rows import group_rows
    from samestory.scoring.engine import Engine
    from samestory.scoring.judge import Judge
    from samestory.settings import read_settings

    for name, value in (("threshold", threshold), ("development-threshold", development_threshold)):
        if value is not None and not 0 <= value <= 1:
            raise InputError("invalid_option", f"--{name} must be from 0 to 1")
    if not ray and (part_size or ray is not None):
        raise InputError("invalid_option", "give --ray an address such as HOST:6379, or `local`")
    settings = read_settings(models=models, device=device)
    named, max_chars = named_columns(column or ()), settings.max_article_chars
    # Opened before the work, so that a wrong path does not come to light after minutes.
    with (
        write_rows(out, inputs=paths) as write,
        read_articles(paths, named, day_first=day_first, encoding=encoding, max_chars=max_chars) as reading,
        TemporaryFile() as file,
        ExitStack() as stack,
    ):
        waiting = WaitingRows(file)

        def articles() -> Iterator[Article | None]:
            for row in reading:
                yield waiting.set_aside(row, check_words=not ray)  # the cluster shares out that work
            if waiting.first_file:
                say(reading.columns.describe())

        if ray:
            from samestory.stories.archive.driver import Archive
            from samestory.stories.archive.job import Job
            from samestory.stories.archive.on_ray import connected

            job = Job.of(settings, model, method, threshold, part_size or _PART_SIZE, development_threshold)
            archive = Archive(stack.enter_context(connected(ray)), job, articles())
            waiting.say_faults(archive.faults)
            by_ids = waiting.goes_by_ids(archive.usable, archive.with_ids)
            rows = waiting.joined(archive.outcomes(by_ids), archive.faults)
        else:
            engine = stack.enter_context(closing(Engine.for_stories(settings)))
            outcomes = group_rows(
                articles(),
                lambda: Judge.of(engine.scorer(model), method, threshold, development_threshold),
                waiting.goes_by_ids,
            )
            rows = waiting.joined(outcomes, {})
        for row in rows:
            write(row)
    waiting.summarise()
