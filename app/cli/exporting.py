"""samestory export"""

from contextlib import closing
from typing import Annotated

import typer

from app.cli.file_options import OutOption
from app.cli.options import DatabaseOption
from app.files import write_rows
from app.progress import progress, say


def export(
    collection: Annotated[str, typer.Argument(metavar="COLLECTION")],
    out: OutOption = None,
    database: DatabaseOption = None,
) -> None:
    """Write a collection's articles with their stories and corrections, as of one moment."""
    from app.settings import read_settings
    from app.store.collection import opened
    from app.store.database import Database
    from app.store.exporting import COLUMNS, exported_rows

    with (
        closing(Database(read_settings(database=database).database)) as source,
        opened(source, collection) as (connection, found),
        write_rows(out, COLUMNS) as write,
        progress(f"Exporting {collection}") as report,
    ):
        for done, row in enumerate(exported_rows(connection, found)):
            report(done, found.articles)
            write(row)
    say(f"articles: {found.articles:,}, stories: {found.stories:,}")
