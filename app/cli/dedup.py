"""samestory dedup"""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from app.cli.file_options import ArticlesArgument, ColumnOption, DayFirstOption, EncodingOption, OutOption
from app.cli.options import DeviceOption, ModelOption, ModelsOption
from app.errors import InputError
from app.files import Row, named_columns, read_articles, write_rows
from app.progress import say, track
from app.records.article import Article
from app.tasks import Method

if TYPE_CHECKING:
    from app.stories.grouping import Member

# The command holds every analysis anyway, and an embedding that left the cache would be computed again.
_CACHE_BYTES = 1 << 40
# A user's column of one of these names keeps it, and ours gets a prefix.
_YIELDING = ("copy_of", "match", "probability")
_OUTCOME = ("story", "relation", "representative", *_YIELDING)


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
    """Group articles into stories. Writes each record with its `story`, `relation`, `copy_of` and more."""
    from app.scoring.engine import Engine
    from app.settings import read_settings
    from app.stories.grouping import group_articles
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
            rows = list(map(_checked, reading))
        if rows:
            say(reading.columns.describe())
        usable = {place: row.article for place, row in enumerate(rows) if row.article}
        if rows and not usable:
            raise InputError(
                "no_articles", f"{rows[0].file} has no usable article; name a column with --column text=NAME"
            )
        ids = _ids(usable)
        with closing(Engine.from_settings(settings)) as engine:
            judge = Judge.of(engine.scorer(model), method, threshold)
            members = group_articles(judge, list(usable.values()), ids, track).members
        by_place, names = dict(zip(usable, members, strict=True)), _outcome_names(rows)
        for place, row in enumerate(rows):
            write(_with_outcome(row.fields, _outcome(row, by_place.get(place), ids, names)))
    _summarise(members, len(rows) - len(members))


def _checked(row: Row) -> Row:
    """With an error if it has no words."""
    from app.text.content import content_of

    try:
        content_of(row.article_or_raise())
    except InputError as error:
        say(f"{row.file}: line {row.line}: {error.detail}")
        return replace(row, article=None, error=error)
    return row


def _ids(usable: Mapping[int, Article]) -> list[str]:
    given = [article.id for article in usable.values() if article.id is not None]
    if given and len(given) < len(usable):
        say("not every article has an id, so `representative`, `copy_of` and `match` are positions from 0")
    return given if len(given) == len(usable) else list(map(str, usable))


def _outcome_names(rows: Sequence[Row]) -> list[str]:
    """The same for every row, even where only some have the user's column."""
    used = {name for row in rows for name in row.fields}

    def free(name: str) -> str:
        return free(f"samestory_{name}") if name in used else name

    return [free(name) if name in _YIELDING else name for name in _OUTCOME]


def _outcome(row: Row, member: "Member | None", ids: Sequence[str], names: Sequence[str]) -> dict[str, Any]:
    if member is None:
        error = cast(InputError, row.error)
        failure = {"code": error.code, "detail": error.detail, "line": row.line, "file": row.file}
        return dict.fromkeys(names) | {"error": failure}
    others = (member.story.representative, member.copy_of, member.match)
    values = (member.story.name, member.relation, *(None if each is None else ids[each] for each in others))
    return dict(zip(names, (*values, member.probability), strict=True))


def _with_outcome(fields: dict[str, Any], outcome: dict[str, Any]) -> dict[str, Any]:
    """A field of the user's that has one of our names is kept, with `input_` before it."""
    merged = dict(fields)
    for name in filter(fields.__contains__, outcome):
        kept = f"input_{name}"
        while kept in merged:
            kept = f"input_{kept}"
        merged[kept] = merged.pop(name)
    return merged | outcome


def _summarise(members: Sequence["Member"], unusable: int) -> None:
    from app.scoring.analysis import WARNING_MESSAGES

    for code, count in Counter(code for member in members for code in member.warnings).items():
        say(f"warning, for {count:,} of the articles: {WARNING_MESSAGES[code]}")
    relations = Counter(member.relation for member in members)
    say(
        f"articles: {len(members):,}, stories: {relations['new']:,}, copies: {relations['copy']:,}, "
        f"unusable rows: {unusable:,}"
    )
