"""samestory reindex"""

from contextlib import closing
from typing import Annotated

import typer

from samestory.cli.options import DatabaseOption, DeviceOption, ModelsOption
from samestory.progress import progress


def reindex(
    collection: Annotated[str, typer.Argument(metavar="COLLECTION")],
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="The bundle to use.", show_default="the collection's")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Start again, even if the index is current.")
    ] = False,
    database: DatabaseOption = None,
    models: ModelsOption = None,
    device: DeviceOption = None,
) -> None:
    """Index a collection with this version of a model. Keeps its stories, and resumes if it was stopped."""
    from samestory.collection import Collection, Database, Store
    from samestory.scoring.engine import Engine
    from samestory.settings import read_settings

    settings = read_settings(database=database, models=models, device=device)
    with closing(Database(settings.database)) as opened, closing(Engine.for_stories(settings)) as engine:
        stored = Collection(Store(opened, engine), collection)
        with progress(f"Re-indexing {collection}") as report:
            worked = stored.reindex(model, force, report)
        now = stored.info()
    typer.echo(
        f"{collection} is {'now' if worked else 'already'} indexed by {now.model} {now.model_version}; "
        f"articles: {now.articles:,}, stories: {now.stories:,}"
    )
