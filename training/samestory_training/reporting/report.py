"""The self-contained HTML report that `train` leaves in a bundle."""

from collections.abc import Mapping, Sequence
from html import escape

import numpy as np

from samestory.scoring.bundles.bundle import TaskModel
from samestory.scoring.scorer import Scorer
from samestory.tasks import Task
from samestory_training.data.dataset import Dataset, Document
from samestory_training.evaluation import metrics
from samestory_training.evaluation.measuring import Predictions, predict
from samestory_training.reporting.charts import Points, bar_chart, line_chart
from samestory_training.reporting.summaries import TASK_TITLES, Table, training_table

_WORST = 15
_QUOTED_CHARS = 300
_HEAD = """<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark }
body { font: 15px/1.5 system-ui; max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; margin: 1rem 0 }
th, td { padding: .3rem .7rem; text-align: left; vertical-align: top; border-bottom: 1px solid #8884 }
figure { margin: 0 }
figcaption { font-weight: 600 }
.charts { display: grid; gap: 1.5rem; grid-template-columns: repeat(auto-fit, minmax(min(24rem, 100%), 1fr)) }
</style>"""


def report_page(
    scorer: Scorer, tasks: Mapping[Task, TaskModel], data: Mapping[Task, Sequence[Dataset]]
) -> str:
    title = escape(f"Training report: {scorer.bundle.name}")
    sections = [_section(scorer, task, model, data[task]) for task, model in tasks.items()]
    note = "<p>The charts and errors are from validation pairs. This page quotes their texts.</p>"
    return "\n".join([_HEAD, f"<title>{title}</title><h1>{title}</h1>", note, *sections, "</html>"])


def _section(scorer: Scorer, task: Task, model: TaskModel, datasets: Sequence[Dataset]) -> str:
    pairs = [pair for dataset in datasets for pair in dataset.pairs_in(task, "valid")]
    hybrid, paper = predict(scorer, task, "hybrid", pairs), predict(scorer, task, "paper", pairs)
    sweep = [(float(w), score) for w, score in model.settings.metrics["paper_valid_by_weight"].items()]
    reliability = [
        (said, seen) for said, seen, _ in metrics.calibration_bins(hybrid.labels, hybrid.probability)
    ]
    curves = {"hybrid": _precision_by_recall(hybrid), "paper": _precision_by_recall(paper)}
    charts = [
        line_chart("The sweep of w", "w (0 is the embedding, 1 is TF-IDF)", "macro-F1", {"paper": sweep}),
        line_chart("Precision against recall", "recall", "precision", curves),
        line_chart(
            "Calibration", "probability", "share similar", {"hybrid": reliability, "ideal": [(0, 0), (1, 1)]}
        ),
        bar_chart("Feature importance (share of gain)", _importance(model)),
    ]
    return (
        f"<h2>{TASK_TITLES[task]}</h2>{_table(training_table(model))}"
        f'<div class="charts">{"".join(charts)}</div><h3>Worst validation errors</h3>{_errors(hybrid)}'
    )


def _precision_by_recall(predictions: Predictions) -> Points:
    points = [
        metrics.precision_recall(predictions.labels, predictions.probability >= threshold)
        for threshold in np.linspace(0.02, 0.98, 49)
    ]
    return [(recall, precision) for precision, recall in points if precision and recall]


def _importance(model: TaskModel) -> dict[str, float]:
    gains = model.hybrid.booster.get_score(importance_type="total_gain")
    by_name = {
        name: float(np.sum(gains.get(f"f{at}", 0))) for at, name in enumerate(model.hybrid.settings.features)
    }
    total = sum(by_name.values()) or 1
    return {name: by_name[name] / total for name in sorted(by_name, key=lambda name: -by_name[name])[:15]}


def _errors(predictions: Predictions) -> str:
    wrong = np.flatnonzero(predictions.similar != predictions.labels).tolist()
    worst = sorted(wrong, key=lambda row: -abs(predictions.probability[row] - predictions.pairs[row].label))
    rows = [
        [
            "same" if pair.label else "different",
            f"{predictions.probability[row]:.2f}",
            _quote(pair.a),
            _quote(pair.b),
        ]
        for row in worst[:_WORST]
        for pair in [predictions.pairs[row]]
    ]
    return _table([["label", "probability", "a", "b"], *rows]) if rows else "<p>None.</p>"


def _quote(document: Document) -> str:
    text = document.whole
    return f"[{document.id}] {text[:_QUOTED_CHARS]}{'…' * (len(text) > _QUOTED_CHARS)}"


def _table(table: Table) -> str:
    rows = (
        "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row)
        for at, row in enumerate(table)
        for tag in ["td" if at else "th"]
    )
    return f"<table><tr>{'</tr><tr>'.join(rows)}</tr></table>"
