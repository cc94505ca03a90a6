"""What `evaluate` can hold a bundle to: pairs with an expected relation, and floors under its figures."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from samestory.errors import InputError
from samestory.files import read_records
from samestory.scoring.scorer import Scorer
from samestory.scoring.verdicts import Question, analyse_pair, verdicts
from samestory_training.data.json_options import read_json_option
from samestory_training.evaluation.measuring import methods_of

_RELATIONS = ("different", "same_event", "copy")


def evaluate_cases(scorer: Scorer, path: Path) -> dict[str, Any]:
    """Records with articles `a` and `b`, dates and all, and the relation to `expect`."""
    names, pairs, expected = [], [], []
    for record in read_records(path):
        fields = record.fields
        try:
            if record.error or fields.get("expect") not in _RELATIONS:
                raise InputError(
                    "invalid_case", record.error or f"`expect` must be one of {', '.join(_RELATIONS)}"
                )
            pairs.append(analyse_pair(scorer, "granular", fields.get("a"), fields.get("b")))
        except InputError as error:
            raise InputError(error.code, f"{path}, line {record.line}: {error.detail}") from None
        names.append(str(fields.get("id", f"line {record.line}")))
        expected.append(fields["expect"])
    result: dict[str, Any] = {}
    for method in methods_of(scorer, "granular"):
        replies = verdicts(scorer, pairs, Question("granular", method))
        wrong = [
            name
            for name, reply, want in zip(names, replies, expected, strict=True)
            if reply["relation"] != want
        ]
        result[method] = {"right": len(names) - len(wrong), "total": len(names), "wrong": wrong}
    return result


def read_floors(path: Path, model: str) -> dict[str, float]:
    """A key that starts with `NAME:` holds for that model alone."""
    floors = read_json_option(path, dict[str, float], '{"granular/methods/hybrid/mean/macro_f1": 0.85}')
    paths = {key.removeprefix(f"{model}:"): floor for key, floor in floors.items()}
    own = {key: floor for key, floor in paths.items() if ":" not in key.partition("/")[0]}
    if floors and not own:
        raise InputError("invalid_option", f"{path} has floors for other models, and none for {model}")
    return own


def check_floors(result: Mapping[str, Any], floors: Mapping[str, float]) -> None:
    """A floor whose figure was not measured fails too."""
    failures = []
    for path, floor in floors.items():
        figure: Any = result
        for key in path.split("/"):
            figure = figure.get(key) if isinstance(figure, Mapping) else None
        if not isinstance(figure, int | float):
            failures.append(f"{path} was not measured")
        elif figure < floor:
            failures.append(f"{path} is {figure:g}, under {floor:g}")
    if failures:
        raise InputError("below_floor", "; ".join(failures))
