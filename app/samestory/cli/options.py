"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

ModelsOption = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR", help="Load every bundle in DIR, named by its folder, beside the shipped one."
    ),
]
ModelOption = Annotated[
    str, typer.Option(metavar="NAME", help="The bundle to use. auto goes by the language.")
]
DeviceOption = Annotated[
    str | None, typer.Option(help="auto, cpu, cuda, cuda:N, mps or torch-cpu.", show_default="auto")
]
DatabaseOption = Annotated[
    str | None,
    typer.Option(
        metavar="URL",
        help="Where collections are kept: sqlite:///FILE or postgresql://...",
        show_default="SQLite in the user's data folder",
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
