"""Which bundles a process knows, and which of them it loads at start."""

from dataclasses import dataclass
from pathlib import Path

from samestory.errors import NotFoundError, SetupError
from samestory.scoring.bundles.bundle import ENGLISH_MODEL, MANIFEST, shipped_models


@dataclass(frozen=True)
class Catalogue:
    required: dict[str, Path]  # the default, the user's own and those to preload
    optional: dict[str, Path]  # the other shipped ones

    @classmethod
    def of(cls, models: Path | None, preload: str = "") -> "Catalogue":
        """The bundles in `models` replace shipped ones of the same name. Reads none of them."""
        shipped = _bundle_folders(shipped_models())
        own = _bundle_folders(models) if models else {}
        known = cls({ENGLISH_MODEL: shipped_models() / ENGLISH_MODEL, **own}, shipped)
        required = known.required | {
            name: known.folder(name) for name in map(str.strip, preload.split(",")) if name
        }
        return cls(required, {name: folder for name, folder in shipped.items() if name not in required})

    def folder(self, name: str) -> Path:
        folders = self.optional | self.required
        if name not in folders:
            raise NotFoundError(
                "unknown_model", f"no model is named {name!r}; there are: {', '.join(folders)}"
            )
        return folders[name]


def _bundle_folders(models: Path) -> dict[str, Path]:
    if not models.is_dir():
        raise SetupError("models_missing", f"the models folder {models} does not exist")
    if (models / MANIFEST).is_file():
        return {models.absolute().name: models}
    # A folder with a task in it and no manifest is a damaged bundle, not something to pass over.
    return {
        folder.name: folder
        for folder in sorted(models.iterdir())
        if not folder.name.startswith(".")
        and any((folder / part).exists() for part in (MANIFEST, "granular", "abstract"))
    }
