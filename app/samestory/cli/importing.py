"""samestory import"""

import hashlib
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from samestory.cli.file_options import ArticlesArgument, ColumnOption, DayFirstOption, EncodingOption
from samestory.cli.options import DatabaseOption, DeviceOption, ModelsOption
from samestory.errors import InputError
from samestory.files import named_columns, read_articles
from samestory.progress import progress, say


def import_articles(
    collection: Annotated[str, typer.Argument(metavar="COLLECTION")],
    paths: ArticlesArgument,
    keep_stories: Annotated[
        bool, typer.Option("--keep-stories", help="Rows with the same `story` are stored as one story.")
    ] = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="A row replaces whatever is stored under its id.")
    ] = False,
    column: ColumnOption = None,
    day_first: DayFirstOption = None,
    encoding: EncodingOption = None,
    database: DatabaseOption = None,
    models: ModelsOption = None,
    device: DeviceOption = None,
) -> None:
    """Add files of articles to a collection. If it is stopped, the same command carries on."""
    from samestory.collection import Collection, Database, Store, check_name
    from samestory.scoring.engine import Engine
    from samestory.settings import read_settings

    check_name(collection)
    settings = read_settings(database=database, models=models, device=device)
    named, counts = named_columns(column or ()), Counter[str]()
    with (
        read_articles(
            paths, named, day_first=day_first, encoding=encoding, max_chars=settings.max_article_chars
        ) as reading,
        closing(Database(settings.database)) as opened,
        closing(Engine.for_stories(settings)) as engine,
        progress(f"Importing into {collection}") as report,
    ):
        fingerprint = _fingerprint(paths, (keep_stories, replace, named, day_first, encoding))
        work = Collection(Store(opened, engine), collection).importing(keep_stories, replace, fingerprint)
        if done := work.rows_done():
            say(f"carrying on after the {done:,} rows that an earlier run stored")
        for row, outcome in work.run(reading, done):
            if isinstance(outcome, InputError):
                say(f"{row.file}: line {row.line}: {outcome.detail}")
            counts["unusable rows" if isinstance(outcome, InputError) else outcome.status] += 1
            warnings: list[str] = [*row.article.warnings] if row.article else []
            if not isinstance(outcome, InputError) and "id_taken" in outcome.warnings:
                warnings.append("id_taken")
            counts.update(f"with the warning {code}" for code in warnings)
            done += 1
            report(done, None)
    if counts:
        say(reading.columns.describe())
    if counts["unusable rows"] == done > 0:
        raise InputError("no_articles", "no row has a usable article; name a column with --column text=NAME")
    typer.echo(", ".join(f"{name}: {count:,}" for name, count in {"created": 0, **+counts}.items()))


def _fingerprint(paths: Sequence[Path], options: object) -> str | None:
    """Changes with any of the files. None where one is a stream."""
    files = [file for path in paths for file in (sorted(path.rglob("*")) if path.is_dir() else [path])]
    if not all(file.is_file() or file.is_dir() for file in files):
        return None
    facts = [
        (file.resolve(), file.stat().st_size, file.stat().st_mtime_ns) for file in files if file.is_file()
    ]
    return hashlib.sha256(ascii((facts, options)).encode()).hexdigest()
