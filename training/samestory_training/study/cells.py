"""Runs the costly part of each cell once, and keeps it so that an interrupted study resumes."""

import hashlib
import time
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import orjson

from samestory.files import write_atomically
from samestory.progress import say
from samestory_training.study.methods import Method
from samestory_training.study.problem import Problem, Runner, Similarities, Verdicts
from samestory_training.study.settings import ModelUnavailableError, Settings


@dataclass(frozen=True)
class Cell:
    output: Similarities | Verdicts
    cpu_seconds: float
    wall_seconds: float


@dataclass(frozen=True)
class NotRun:
    reason: str


def run_column(
    method: Method, problems: Sequence[Problem], settings: Settings, folder: Path
) -> list[Cell | NotRun]:
    """One cell a problem. A model that is missing now is tried again by the next run."""
    runner: Runner | NotRun | None = None
    column: list[Cell | NotRun] = []
    for problem in problems:
        path = folder / f"{method.name}-{_key(method, problem, settings)}.json"
        cell: Cell | NotRun | None = _read(path)
        outcome = "kept from an earlier run"
        if cell is None:
            runner = runner or _prepare(method, settings)
            if isinstance(runner, NotRun):
                cell, outcome = runner, f"not run: {runner.reason}"
            else:
                cell = _measure(runner, problem)
                with write_atomically(path) as file:
                    file.write(orjson.dumps(cell).decode())
                outcome = f"{cell.cpu_seconds:.1f} CPU seconds"
        say(f"{method.label}, {problem.task}, {problem.dataset.name}: {outcome}")
        column.append(cell)
    return column


def _prepare(method: Method, settings: Settings) -> Runner | NotRun:
    try:
        return method.prepare(settings)
    except ModelUnavailableError as error:
        return NotRun(error.detail)


def _measure(runner: Runner, problem: Problem) -> Cell:
    cpu, wall = time.process_time(), time.perf_counter()
    output = runner(problem)
    return Cell(output, time.process_time() - cpu, time.perf_counter() - wall)


def _key(method: Method, problem: Problem, settings: Settings) -> str:
    model = getattr(settings, method.model) if method.model else None
    budget = [getattr(settings, name) for name in method.budget]
    inputs = [version("samestory"), problem.fingerprint, model, _file_stamps(model), budget]
    return hashlib.sha256(orjson.dumps(inputs)).hexdigest()[:20]


def _file_stamps(model: str | None) -> list[tuple[int, int]]:
    """A local model can be replaced under the same name."""
    if not model:
        return []
    files = [path for path in (Path(model), *sorted(Path(model).rglob("*"))) if path.is_file()]
    return [(path.stat().st_size, path.stat().st_mtime_ns) for path in files]


def _read(path: Path) -> Cell | None:
    """None for a cell that is missing or damaged, which is then made again."""
    try:
        saved = orjson.loads(path.read_bytes())
        kind = Similarities if "train" in saved["output"] else Verdicts
        return Cell(kind(**saved["output"]), saved["cpu_seconds"], saved["wall_seconds"])
    except (OSError, ValueError, KeyError, TypeError):
        return None
