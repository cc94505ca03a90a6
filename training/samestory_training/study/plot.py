"""The sweep of `w` as a picture."""

import io
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from samestory_training.study.methods import METHODS
from samestory_training.study.results import Row, Sweep, TimedScore
from samestory_training.study.tables import TASK_NAMES


def sweep_png(rows: Sequence[Row]) -> bytes | None:
    """One panel for each row that has a sweep; None when no row has."""
    swept = [row for row in rows if any(isinstance(sweep, Sweep) for sweep in row.sweeps.values())]
    if not swept:
        return None
    columns, lines = min(len(swept), 2), (len(swept) + 1) // 2
    figure = Figure(figsize=(4.8 * columns, 3.2 * lines + 0.6), layout="constrained")
    for place, row in enumerate(swept, start=1):
        _draw(figure.add_subplot(lines, columns, place), row)
    handles, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=2 * columns, frameon=False)
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=110)
    return picture.getvalue()


def _draw(axes: Axes, row: Row) -> None:
    for name, sweep in row.sweeps.items():
        if not isinstance(sweep, Sweep):
            continue
        label, figures = METHODS[name].label, [score.macro_f1 for score in sweep.scores]
        (line,) = axes.plot(sweep.weights, figures, marker=".", label=f"{label}, with 95% interval")
        low, high = zip(*(score.interval for score in sweep.scores), strict=True)
        axes.fill_between(sweep.weights, low, high, color=line.get_color(), alpha=0.15, linewidth=0)
        chosen = figures[sweep.weights.index(sweep.chosen)]
        axes.plot(sweep.chosen, chosen, "*", markersize=13, color=line.get_color(), label="chosen on valid")
    if isinstance(hybrid := row.methods.get("hybrid"), TimedScore):
        axes.axhline(hybrid.macro_f1, color="black", linestyle="--", linewidth=1, label="hybrid")
    axes.set_title(f"{TASK_NAMES[row.task]}, {row.data}", parse_math=False)
    axes.set(xlabel="w (0: embedding alone, 1: TF-IDF alone)", ylabel="test macro-F1")
    axes.grid(alpha=0.3)
