"""The figures of `train` and `evaluate` as Markdown, which also reads well in a terminal."""

from collections.abc import Container, Mapping, Sequence
from statistics import mean
from typing import Any

from samestory.scoring.bundles.bundle import Bundle, TaskModel
from samestory.scoring.bundles.manifest import LevelSettings, TaskSettings
from samestory.tasks import TASKS, Task

Table = list[list[str]]  # the header first
FEED_HEADINGS = ("stories", "developments", "alert F1", "news swallowed", "repeats alerted")
TASK_TITLES: dict[Task, str] = {"granular": "Same event", "abstract": "Same topic"}


def training_summary(bundle: Bundle, fingerprints: Container[str]) -> str:
    """Of what was fitted on the data sets with these fingerprints."""

    def is_new(part: TaskSettings | LevelSettings) -> bool:
        return any(source.fingerprint in fingerprints for source in part.sources)

    parts = []
    for task, model in bundle.tasks.items():
        if not is_new(model.settings):
            parts.append(f"{TASK_TITLES[task]}: kept from the base bundle.")
            continue
        paper, hybrid = model.settings.paper, model.settings.hybrid
        parts += [
            f"{TASK_TITLES[task]}: hybrid has w {hybrid.weight:g}, threshold {hybrid.threshold:g} and reads "
            f"{hybrid.max_tokens} tokens; paper has w {paper.weight:g} and threshold {paper.threshold:g}.",
            markdown(training_table(model)),
        ]
    if events := bundle.tasks.get("granular"):
        levels = {"Stories": events.settings.story, "Developments": events.settings.development}
        parts += [
            f"{name}: threshold {level.threshold:g}."
            if is_new(level)
            else f"{name}: kept from the base bundle."
            for name, level in levels.items()
            if level
        ]
    return "\n\n".join(parts)


def training_table(model: TaskModel) -> Table:
    metrics = model.settings.metrics
    ends = metrics["paper_test"]
    columns = {
        "valid": metrics["valid"],
        "test": {
            "paper, w = 0": ends["embedding_only"],
            "paper, w = 1": ends["tfidf_only"],
            **metrics["test"],
        },
    }
    table = [["macro-F1", *columns["test"]]]
    for split, scores in columns.items():
        rows = {name: {method: each[name] for method, each in scores.items()} for name in scores["hybrid"]}
        if len(rows) > 1:
            rows["mean"] = {method: mean(each.values()) for method, each in scores.items()}
        table += [
            [f"{split}: {name}", *(_number(row.get(method)) for method in columns["test"])]
            for name, row in rows.items()
        ]
    return table


def evaluation_summary(result: Mapping[str, Any]) -> str:
    parts = []
    for task in filter(result.__contains__, TASKS):
        methods = result[task]["methods"]
        parts += [
            f"{TASK_TITLES[task]}, {result['split']} split, with 95% intervals",
            markdown(_by_set(methods)),
        ]
        if views := result[task].get("views"):
            rows = [
                [view, *(_figure(each["mean"]) for each in seen.values())] for view, seen in views.items()
            ]
            parts.append(markdown([["mean macro-F1 by view", *methods], *rows]))
        rows = [[*map(_number, row.values())] for row in methods["hybrid"]["thresholds"]]
        parts.append(markdown([["hybrid's threshold", "precision", "recall"], *rows]))
    if feeds := result.get("feeds"):
        rows = [[name, *feed_cells(each)] for name, each in (*feeds["sets"].items(), ("mean", feeds["mean"]))]
        parts += [
            f"Feeds, {result['split']} split, with 95% intervals",
            markdown([["", *FEED_HEADINGS], *rows]),
        ]
    if cases := result.get("cases"):
        rows = [
            [method, f"{each['right']} of {each['total']}", ", ".join(each["wrong"])]
            for method, each in cases.items()
        ]
        parts.append(markdown([["cases", "right relation", "wrong"], *rows]))
    return "\n\n".join(parts)


def feed_cells(figures: Mapping[str, Any]) -> list[str]:
    return [_figure(figure, "value") for figure in figures.values()]


def markdown(table: Sequence[Sequence[str]], aligned: bool = True) -> str:
    widths = [max(map(len, column)) if aligned else 0 for column in zip(*table, strict=True)]
    rows = [table[0], ["-" * (width or 3) for width in widths], *table[1:]]
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)


def _by_set(methods: Mapping[str, Any]) -> Table:
    names = methods["hybrid"]["sets"]
    return [
        ["macro-F1", *methods],
        *([name, *(_figure(each["sets"][name]) for each in methods.values())] for name in names),
        ["mean", *(_figure(each["mean"]) for each in methods.values())],
        *(
            [label, *(_number(each[key]) for each in methods.values())]
            for key, label in (
                ("threshold", "threshold"),
                ("calibration_error", "calibration error above 0.1"),
                ("brier", "Brier score"),
                ("transformer_share", "share that needed the transformer"),
            )
        ),
    ]


def _figure(figure: Mapping[str, Any], key: str = "macro_f1") -> str:
    low, high = figure["interval"]
    return f"{figure[key]:.3f} ({low:.3f} to {high:.3f})"


def _number(value: float | None) -> str:
    return "" if value is None else f"{value:.3f}"
