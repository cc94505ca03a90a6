"""Writes a bundle, so that its folder is never half-written."""

import hashlib
import os
import secrets
import shutil
from collections.abc import Mapping
from pathlib import Path

from samestory.encoding.encoder import EncoderSpec
from samestory.errors import InputError
from samestory.scoring.bundles.bundle import MANIFEST, TaskModel
from samestory.scoring.bundles.manifest import FORMAT_VERSION, Manifest
from samestory.tasks import TASKS, Task

_TRAINING_OUTPUT = (MANIFEST, "report.html", *TASKS)


def check_destination(out: Path) -> None:
    """Called before training too, so that nobody waits for a result that cannot be saved."""
    if out.exists() and not (out.is_dir() and (_is_bundle(out) or not any(out.iterdir()))):
        raise InputError(
            "not_a_bundle", f"{out} exists and is not a bundle; --out takes a new folder, DIR/NAME"
        )
    out.resolve().parent.mkdir(parents=True, exist_ok=True)
    if not os.access(out.resolve().parent, os.W_OK):
        raise InputError("unwritable_file", f"cannot write in {out.resolve().parent}")


def bundle_files(encoder: EncoderSpec, tasks: Mapping[Task, TaskModel]) -> dict[str, bytes]:
    files = {f"{task}/{name}": data for task in tasks for name, data in tasks[task].to_files().items()}
    manifest = Manifest(
        format=FORMAT_VERSION,
        encoder=encoder,
        tasks={task: model.settings for task, model in tasks.items()},
        checksums={name: hashlib.sha256(data).hexdigest() for name, data in files.items()},
    )
    return {**files, MANIFEST: manifest.model_dump_json(indent=1).encode() + b"\n"}


def write_bundle(out: Path, files: Mapping[str, bytes]) -> None:
    """Replaces a bundle at `out`, and carries over whatever else was kept in its folder."""
    check_destination(out)
    out = out.resolve()
    # Hidden names, which `serve --models` passes over.
    draft, old = (out.with_name(f".{out.name}.{secrets.token_hex(4)}.{state}") for state in ("new", "old"))
    try:
        if out.exists():
            shutil.copytree(
                out, draft, True, lambda folder, _: _TRAINING_OUTPUT if Path(folder) == out else ()
            )
        for name, data in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            with (draft / name).open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        if out.exists():
            out.rename(old)
        draft.rename(out)
    finally:
        if old.exists() and not out.exists():
            old.rename(out)
        for leftover in (draft, old):
            shutil.rmtree(leftover, ignore_errors=True)


def _is_bundle(folder: Path) -> bool:
    return (folder / MANIFEST).is_file() and any((folder / task).is_dir() for task in TASKS)
