"""Output folders that never replace anybody's work."""

from pathlib import Path

from samestory.errors import InputError


def make_empty_folder(path: Path) -> None:
    """Labels cost money, so a folder that may hold filled sheets or corrected pairs is refused."""
    try:
        path.mkdir(parents=True, exist_ok=True)
        is_used = any(path.iterdir())
    except OSError as error:
        raise InputError("unwritable_file", f"cannot write to {path}: {error.strerror}") from error
    if is_used:
        raise InputError("folder_in_use", f"{path} is not empty; choose another --out, or delete it")
