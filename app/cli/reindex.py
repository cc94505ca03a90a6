"""samestory reindex"""

from contextlib import closing
from typing import Annotated

import typer

from app.cli.options import DatabaseOption, DeviceOption, ModelsOption
from app.progress import progress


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
    from app.scoring.engine import Engine
    from app.settings import read_settings
    from app.store import reindexing
    from app.store.database import Database
    from app.store.queries import Queries
    from app.store.store import Store

    settings = read_settings(database=database, models=models, device=device)
    with closing(Database(settings.database)) as opened, closing(Engine.for_stories(settings)) as engine:
        store = Store(opened, engine)
        with progress(f"Re-indexing {collection}") as report:
            worked = reindexing.reindex(store, collection, model, force, report)
        now = Queries(store).collection(collection)
    typer.echo(
        f"{collection} is {'now' if worked else 'already'} indexed by {now['model']} {now['model_version']}; "
        f"articles: {now['articles']:,}, stories: {now['stories']:,}"
    )
