"""Options of the commands that read files of articles."""

from pathlib import Path
from typing import Annotated

import typer

ArticlesArgument = Annotated[
    list[Path],
    typer.Argument(
        metavar="ARTICLES...",
        help="JSON Lines, JSON, CSV, Excel, Parquet, RSS or Atom, gzipped or not; folders of those; "
        "or - for standard input.",
    ),
]
ColumnOption = Annotated[
    list[str] | None,
    typer.Option(metavar="FIELD=NAME", help="Names a field's column, as in title=Heading. May be repeated."),
]
DayFirstOption = Annotated[
    bool | None, typer.Option("--day-first/--month-first", help="How to read a date such as 01/02/2024.")
]
EncodingOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="Of the files, such as cp1250.", show_default="detected")
]
OutOption = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="Write here, not to standard output: .jsonl, .json, .csv, .tsv or .parquet."
    ),
]
