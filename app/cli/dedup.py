"""samestory dedup"""

import hashlib
import json
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from app.cli.options import DeviceOption, ModelOption, ModelsOption
from app.errors import InputError
from app.files import Record, article_fields, detect_day_first, read_records, write_atomically
from app.progress import track
from app.records.article import Article
from app.tasks import Method

if TYPE_CHECKING:
    from app.scoring.analysis import Analysis
    from app.stories.judge import Judge

# The command holds every analysis anyway, and an embedding that left the cache would be computed again.
_CACHE_BYTES = 1 << 40
_UNGROUPED = {"story": None, "relation": None, "representative": None}


def dedup(
    path: Annotated[
        Path,
        typer.Argument(metavar="ARTICLES", help="JSON Lines, JSON, CSV, Excel, RSS or Atom, gzipped or not."),
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write here, not to standard output.")
    ] = None,
    method: Annotated[Method, typer.Option(help="What scores a pair.")] = "fast",
    threshold: Annotated[float | None, typer.Option(help="From 0 to 1; replaces the tuned one.")] = None,
    day_first: Annotated[
        bool | None, typer.Option("--day-first/--month-first", help="How to read a date such as 01/02/2024.")
    ] = None,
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
    if out and out.is_dir():
        raise InputError("unwritable_file", f"cannot write {out}: it is a folder")
    settings = read_settings(models=models, device=device, cache_bytes=_CACHE_BYTES)
    records = list(read_records(path))
    day_first = _date_order(records, path) if day_first is None else day_first
    with ExitStack() as stack:
        # Opened before the work, so that a wrong path does not come to light after minutes.
        output = stack.enter_context(write_atomically(out)).buffer if out else sys.stdout.buffer
        engine = stack.enter_context(closing(Engine.from_settings(settings)))
        judge = Judge.of(engine.scorer(model), method, threshold)
        ids, analyses, outcomes = _analysed(judge, records, day_first, settings.max_article_chars, path)
        if records and not analyses:
            raise InputError("no_articles", f"{path} has no usable article")
        outcomes |= _grouped(judge, ids, analyses)
        for row, record in enumerate(records):
            line = json.dumps(_with_outcome(record.fields, outcomes[row]), ensure_ascii=False)
            # A lone surrogate comes out as `\udXXX`, which is also its JSON spelling.
            output.write(line.encode(errors="backslashreplace") + b"\n")
        output.flush()
    _summarise(list(analyses.values()), Counter(outcome["relation"] for outcome in outcomes.values()))


def _date_order(records: Sequence[Record], path: Path) -> bool | None:
    try:
        return detect_day_first(records)
    except InputError as error:
        raise InputError(error.code, f"{path}: {error.detail}") from None


def _analysed(
    judge: "Judge", records: Sequence[Record], day_first: bool | None, max_chars: int, path: Path
) -> tuple[list[str], dict[int, "Analysis"], dict[int, dict[str, Any]]]:
    """The usable rows' ids and analyses, and the outcome of each other row."""
    ids, analyses, failures = [], {}, {}
    for row in track(range(len(records)), "Reading articles"):
        try:
            article = Article.from_record(article_fields(records[row], day_first), max_chars)
            analyses[row] = judge.scorer.analyse(article)
            ids.append(article.id)
        except InputError as error:
            line = records[row].line
            print(f"{path}: line {line}: {error.detail}", file=sys.stderr)
            failures[row] = _UNGROUPED | {"error": {"code": error.code, "detail": error.detail, "line": line}}
    given = [each for each in ids if each is not None]
    if given and len(given) < len(ids):
        print("not every article has an id, so `representative` is a position from 0", file=sys.stderr)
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
