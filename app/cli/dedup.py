"""samestory dedup"""

import hashlib
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Annotated, Any

import typer

from app.cli.file_options import ArticlesArgument, ColumnOption, DayFirstOption, EncodingOption, OutOption
from app.cli.options import DeviceOption, ModelOption, ModelsOption
from app.errors import InputError
from app.files import Row, named_columns, read_articles, write_rows
from app.progress import say, track
from app.tasks import Method

if TYPE_CHECKING:
    from app.scoring.analysis import Analysis
    from app.stories.judge import Judge

# The command holds every analysis anyway, and an embedding that left the cache would be computed again.
_CACHE_BYTES = 1 << 40
_UNGROUPED = {"story": None, "relation": None, "representative": None}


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
) -> None:
    """Group articles into stories. Writes each record with `story`, `relation` and `representative`."""
    from app.scoring.engine import Engine
    from app.settings import read_settings
    from app.stories.judge import Judge

    if threshold is not None and not 0 <= threshold <= 1:
        raise InputError("invalid_option", "--threshold must be from 0 to 1")
    settings = read_settings(models=models, device=device, cache_bytes=_CACHE_BYTES)
    named, max_chars = named_columns(column or ()), settings.max_article_chars
    # Opened before the work, so that a wrong path does not come to light after minutes.
    with write_rows(out) as write:
        with read_articles(
            paths, named, day_first=day_first, encoding=encoding, max_chars=max_chars, output=out
        ) as reading:
            rows = list(reading)
        if rows:
            say(reading.columns.describe())
        with closing(Engine.from_settings(settings)) as engine:
            judge = Judge.of(engine.scorer(model), method, threshold)
            ids, analyses, outcomes = _analysed(judge, rows)
            if rows and not analyses:
                raise InputError(
                    "no_articles",
                    f"{rows[0].file} has no usable article; name its columns with --column title=NAME",
                )
            outcomes |= _grouped(judge, ids, analyses)
        for place, row in enumerate(rows):
            write(_with_outcome(row.fields, outcomes[place]))
    _summarise(list(analyses.values()), Counter(outcome["relation"] for outcome in outcomes.values()))


def _analysed(
    judge: "Judge", rows: Sequence[Row]
) -> tuple[list[str], dict[int, "Analysis"], dict[int, dict[str, Any]]]:
    """The usable rows' ids and analyses, and the outcome of each other row."""
    ids, analyses, failures = [], {}, {}
    for place, row in enumerate(track(rows, "Reading articles")):
        try:
            analyses[place] = judge.scorer.analyse(row.article_or_raise())
            ids.append(row.article_or_raise().id)
        except InputError as error:
            say(f"{row.file}: line {row.line}: {error.detail}")
            failure = {"code": error.code, "detail": error.detail, "line": row.line, "file": row.file}
            failures[place] = _UNGROUPED | {"error": failure}
    given = [each for each in ids if each is not None]
    if given and len(given) < len(ids):
        say("not every article has an id, so `representative` is a position from 0")
    return given if len(given) == len(ids) else list(map(str, analyses)), analyses, failures


def _grouped(judge: "Judge", ids: list[str], analyses: dict[int, "Analysis"]) -> dict[int, dict[str, Any]]:
    from app.stories.batch import group_into_stories

    rows, outcomes = list(analyses), {}
    names: Counter[str] = Counter()
    for story in group_into_stories(judge, list(analyses.values()), ids, track):
        # Named by content and not by number, so that the outputs of several runs can be put together.
        name = f"{ids[story.representative]}\0{analyses[rows[story.representative]].content.whole}"
        names[name] += 1
        story_id = hashlib.sha256(f"{names[name]} {name}".encode()).hexdigest()[:16]
        for article, relation in story.relations().items():
            outcome = {"story": story_id, "relation": relation, "representative": ids[story.representative]}
            outcomes[rows[article]] = outcome
    return outcomes


def _with_outcome(fields: dict[str, Any], outcome: dict[str, Any]) -> dict[str, Any]:
    """A field of the user's that has one of our names is kept, with `input_` before it."""
    merged = dict(fields)
    for name in filter(fields.__contains__, outcome):
        kept = f"input_{name}"
        while kept in merged:
            kept = f"input_{kept}"
        merged[kept] = merged.pop(name)
    return merged | outcome


def _summarise(analyses: Sequence["Analysis"], relations: Counter[str | None]) -> None:
    from app.scoring.analysis import WARNING_MESSAGES

    for code, count in Counter(code for analysis in analyses for code in analysis.warnings).items():
        typer.echo(f"warning, for {count:,} of the articles: {WARNING_MESSAGES[code]}", err=True)
    typer.echo(
        f"articles: {len(analyses):,}, stories: {relations['new']:,}, copies: {relations['copy']:,}, "
        f"unusable rows: {relations[None]:,}",
        err=True,
    )
