"""samestory export"""

from contextlib import closing
from typing import Annotated

import typer

from samestory.cli.file_options import OutOption
from samestory.cli.options import DatabaseOption
from samestory.files import write_rows
from samestory.progress import progress, say


def export(
    collection: Annotated[str, typer.Argument(metavar="COLLECTION")],
    out: OutOption = None,
    database: DatabaseOption = None,
) -> None:
    """Write a collection's articles with their stories and corrections, as of one moment."""
    from samestory.collection import COLUMNS, Database, exported
    from samestory.settings import read_settings

    with (
        write_rows(out, COLUMNS) as write,
        closing(Database(read_settings(database=database).database)) as source,
        exported(source, collection) as found,
        progress(f"Exporting {collection}") as report,
    ):
        for done, row in enumerate(found.rows):
            report(done, found.articles)
            write(row)
    say(f"articles: {found.articles:,}, stories: {found.stories:,}")
