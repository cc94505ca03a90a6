"""samestory download"""

from typing import Annotated

import typer

from samestory.cli.options import DeviceOption, ModelsOption


def download(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[MODEL]...", help="Such as news or world.", show_default="every model"),
    ] = None,
    models: ModelsOption = None,
    device: DeviceOption = None,
) -> None:
    """Fetch models' encoders into the Hugging Face cache, and check them, for use without a network."""
    from samestory.encoding.backends import open_encoder
    from samestory.scoring.bundles.bundle import load_bundle
    from samestory.scoring.bundles.catalogue import Catalogue
    from samestory.settings import read_settings

    settings = read_settings(models=models, device=device)
    catalogue = Catalogue.of(settings.models)
    folders = {name: catalogue.folder(name) for name in names or catalogue.required | catalogue.optional}
    for name, folder in folders.items():
        bundle = load_bundle(folder)
        # Opening them fetches exactly the files that this device's back end reads.
        for spec in set(bundle.encoders.values()):
            device = open_encoder(spec, settings.device).device
        typer.echo(f"{name}: {bundle.encoder.name} is ready for {device}")
