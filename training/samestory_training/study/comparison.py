"""The whole study: every chosen method on every task of the data, written to one folder."""

from collections.abc import Sequence
from pathlib import Path

from samestory.errors import InputError
from samestory.files import write_atomically
from samestory.tasks import TASKS
from samestory_training.data.dataset import Dataset
from samestory_training.study.cells import NotRun, run_column
from samestory_training.study.methods import METHODS, SWEPT, Method
from samestory_training.study.plot import sweep_png
from samestory_training.study.problem import Problem
from samestory_training.study.results import row_of
from samestory_training.study.settings import ModelUnavailableError, Settings
from samestory_training.study.tables import as_json, as_markdown


def choose_methods(names: Sequence[str]) -> list[Method]:
    """In the order of the tables; all of them when none is named."""
    wanted = {name.strip().lower() for each in names for name in each.split(",")} or set(METHODS)
    if unknown := sorted(wanted - set(METHODS)):
        raise InputError("unknown_method", f"no method `{unknown[0]}`; choose from {', '.join(METHODS)}")
    if wanted.intersection(SWEPT):
        wanted.add("tfidf")  # the other end of the sweep
    return [method for name, method in METHODS.items() if name in wanted]


def run_study(
    datasets: Sequence[Dataset],
    methods: Sequence[Method],
    settings: Settings,
    out: Path,
) -> str:
    """Writes study.md, study.json and sweep.png, and returns the Markdown."""
    problems = [Problem(dataset, task) for task in TASKS for dataset in datasets if dataset.pairs.get(task)]
    if not problems:
        raise InputError("no_labels", "the data has no labelled pairs")
    try:
        (out / "cells").mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError("unwritable_file", f"cannot write to {out}: {error.strerror}") from error
    columns = {method.name: run_column(method, problems, settings, out / "cells") for method in methods}
    missing = [cell for column in columns.values() for cell in column if isinstance(cell, NotRun)]
    if len(missing) == len(methods) * len(problems):
        raise ModelUnavailableError(f"no method could run: {missing[0].reason}")
    rows = [
        row_of(problem, {name: column[place] for name, column in columns.items()}, settings.seed)
        for place, problem in enumerate(problems)
    ]
    markdown = as_markdown(rows, settings)
    files = {
        "study.md": markdown.encode(),
        "study.json": as_json(rows, settings),
        "sweep.png": sweep_png(rows),
    }
    for name, content in files.items():
        if content is None:
            (out / name).unlink(missing_ok=True)  # it would show an earlier run
        else:
            with write_atomically(out / name) as file:
                file.buffer.write(content)
    return markdown
