"""The study as Markdown and as JSON."""

from collections.abc import Callable, Sequence
from dataclasses import asdict

import orjson

from samestory_training.reporting.summaries import markdown
from samestory_training.study.cells import NotRun
from samestory_training.study.methods import METHODS, Method
from samestory_training.study.results import WEIGHTS, Gain, Row, Score, Sweep, TimedScore
from samestory_training.study.settings import Settings

TASK_NAMES = {"granular": "same event", "abstract": "same topic"}
_NOT_RUN = "not run"


def as_json(rows: Sequence[Row], settings: Settings) -> bytes:
    def plain(value: object) -> object:
        return {"not_run": value.reason} if isinstance(value, NotRun) else vars(value)

    study = {"metric": "macro_f1", "settings": asdict(settings), "rows": rows}
    options = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE | orjson.OPT_PASSTHROUGH_DATACLASS
    return orjson.dumps(study, plain, options)


def as_markdown(rows: Sequence[Row], settings: Settings) -> str:
    sections = [
        "## Table 2: methods",
        "Macro-F1 on the test pairs, with its 95% bootstrap interval.",
        _method_table(rows, _with_interval),
    ]
    for name in rows[0].sweeps:
        sections.append(f"## Table 3: `w` × TF-IDF + (1 − `w`) × {METHODS[name].label}")
        sections.extend(_sweep_section(rows, name))
    sections += [
        "## Time",
        "CPU seconds of the process, without loading the model and without XGBoost on one similarity.",
        _method_table(rows, lambda score: f"{score.cpu_seconds:.1f}"),
        "## Models and budget",
        "\n".join(_description(METHODS[name], rows, settings) for name in rows[0].methods),
    ]
    return "\n\n".join(sections) + "\n"


def _method_table(rows: Sequence[Row], show: Callable[[TimedScore], str]) -> str:
    lines = []
    for name in rows[0].methods:
        cells = [row.methods[name] for row in rows]
        lines.append([METHODS[name].label, *(_NOT_RUN if isinstance(c, NotRun) else show(c) for c in cells)])
    return markdown([["method", *map(_heading, rows)], *lines], aligned=False)


def _sweep_section(rows: Sequence[Row], name: str) -> list[str]:
    sweeps = [row.sweeps[name] for row in rows]
    if not any(isinstance(sweep, Sweep) for sweep in sweeps):
        return ["Not run: see the reason under Models and budget."]
    labels = [*(f"{weight:g}" for weight in WEIGHTS), "chosen minus `w` = 0", "chosen minus `w` = 1"]
    columns = [
        _sweep_column(each) if isinstance(each, Sweep) else [_NOT_RUN] * len(labels) for each in sweeps
    ]
    return [
        "Bold marks the `w` chosen on the validation pairs.",
        markdown([["`w`", *map(_heading, rows)], *zip(labels, *columns, strict=True)], aligned=False),
    ]


def _sweep_column(sweep: Sweep) -> list[str]:
    scores = [
        f"**{_with_interval(score)}**" if weight == sweep.chosen else _with_interval(score)
        for weight, score in zip(sweep.weights, sweep.scores, strict=True)
    ]
    return [*scores, _signed(sweep.gain_over_embedding), _signed(sweep.gain_over_tfidf)]


def _description(method: Method, rows: Sequence[Row], settings: Settings) -> str:
    for row in rows:
        if isinstance(cell := row.methods[method.name], NotRun):
            return f"- {method.label}: {_NOT_RUN}: {cell.reason}"
    values = [(name, getattr(settings, name)) for name in (method.model, *method.budget) if name]
    flags = [
        f"--{name.replace('_', '-')}" + ("" if value is True else f" {value}")
        for name, value in values
        if value is not None and value is not False
    ]
    return f"- {method.label}: " + (f"`{' '.join(flags)}`" if flags else "no pretrained model")


def _heading(row: Row) -> str:
    return f"{TASK_NAMES[row.task]}, {row.data}".replace("|", "\\|")


def _with_interval(score: Score) -> str:
    return f"{score.macro_f1:.3f} ({score.interval[0]:.2f}–{score.interval[1]:.2f})"


def _signed(gain: Gain) -> str:
    return f"{gain.difference:+.3f} ({gain.interval[0]:+.3f} to {gain.interval[1]:+.3f})"
