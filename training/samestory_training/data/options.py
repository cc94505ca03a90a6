"""The command-line options that every command reading labelled data shares."""

from pathlib import Path
from typing import Annotated

import typer

from samestory.errors import InputError
from samestory.tasks import Task
from samestory_training.data.columns import Columns

DataArgument = Annotated[
    list[Path],
    typer.Argument(
        metavar="DATA...",
        help="Files of labelled pairs, files of articles with `event` or `topic`, or data set folders.",
        show_default=False,
    ),
]
ColumnOption = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="ROLE=NAME",
        help="Name a column that is not recognised, as in --column text_a=Left. Repeatable. Roles: text_a, "
        "text_b, title_a, title_b, label, same_event, same_topic, id, title, text, event, development, "
        "topic, published, source, part, split.",
        rich_help_panel="Reading files",
    ),
]
TaskOption = Annotated[
    Task,
    typer.Option(
        "--task",
        help="What a plain `label` column means: granular (same event) or abstract (same topic).",
        rich_help_panel="Reading files",
    ),
]
DayFirstOption = Annotated[
    bool | None,
    typer.Option(
        "--day-first/--month-first",
        help="How to read 01/02/2024, where the file's other dates do not settle it.",
        show_default=False,
        rich_help_panel="Reading files",
    ),
]


def columns_from(column: list[str] | None, task: Task = "granular", day_first: bool | None = None) -> Columns:
    names = {}
    for flag in column or ():
        role, _, name = flag.partition("=")
        if not name.strip():
            raise InputError("invalid_option", f"--column takes ROLE=NAME, as in text_a=Left, not `{flag}`")
        names[role.strip().lower().replace("-", "_")] = name.strip()
    return Columns(names, task, day_first)
