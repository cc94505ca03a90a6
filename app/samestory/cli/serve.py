"""samestory serve"""

from typing import Annotated

import typer

from samestory.cli.options import DatabaseOption, DeviceOption, ModelsOption


def serve(
    host: Annotated[
        str | None, typer.Option(help="The address to listen on.", show_default="127.0.0.1")
    ] = None,
    port: Annotated[int | None, typer.Option(help="The port to listen on.", show_default="8000")] = None,
    models: ModelsOption = None,
    preload: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Load this model at start, not on first use. May be repeated."),
    ] = None,
    device: DeviceOption = None,
    database: DatabaseOption = None,
    workers: Annotated[
        int | None, typer.Option(help="How many processes score pairs.", show_default="one for each CPU")
    ] = None,
) -> None:
    """Start the HTTP service. Other settings are SAMESTORY_* environment variables."""
    from samestory.api.server import run_server
    from samestory.settings import read_settings

    run_server(
        read_settings(
            host=host,
            port=port,
            models=models,
            preload=",".join(preload) if preload else None,
            device=device,
            database=database,
            workers=workers,
        )
    )
