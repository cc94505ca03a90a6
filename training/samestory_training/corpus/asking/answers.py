"""The filled sheets, and whose answers count."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from samestory.errors import InputError
from samestory.files import Record, read_records
from samestory.files.formats.cells import filled_cells, first_cell
from samestory.progress import say
from samestory.records.names import column_key, column_keys
from samestory.tasks import Task
from samestory_training.corpus.asking.questions import FEWEST_GOLDEN, LABEL_COLUMNS, Question
from samestory_training.data.labels import read_name, read_verdict

Answers = dict[tuple[str, Task], bool]  # by the question's id and the task

_LABELLER_COLUMNS = ("labeller", "labeler", "annotator", "worker", "worker_id")
_COLUMNS = ("pair", *LABEL_COLUMNS.values(), *_LABELLER_COLUMNS)


@dataclass(frozen=True)
class Exam:
    """How one labeller did on the golden questions."""

    questions: int
    marks: dict[Task, list[bool]]  # right or wrong

    @classmethod
    def of(cls, answers: Answers, key: Mapping[str, Question]) -> "Exam":
        golden = [(name, task) for name, task in answers if task in key[name].answers]
        marks: dict[Task, list[bool]] = {}
        for name, task in golden:
            marks.setdefault(task, []).append(answers[name, task] == key[name].answers[task])
        return cls(len({name for name, _ in golden}), marks)

    def passes(self, pass_mark: float) -> bool:
        """Task by task, or care over topics would cover for saying no to every event."""
        if self.questions < FEWEST_GOLDEN:
            return pass_mark == 0
        return all(sum(marks) / len(marks) >= pass_mark for marks in self.marks.values())

    def __str__(self) -> str:
        if self.questions < FEWEST_GOLDEN:
            return f"answered {self.questions} golden questions of the {FEWEST_GOLDEN} needed"
        scores = (f"{LABEL_COLUMNS[task]} {sum(marks)}/{len(marks)}" for task, marks in self.marks.items())
        return f"golden {', '.join(scores)}"


def read_answers(sheets: Sequence[Path], key: Mapping[str, Question]) -> dict[str, Answers]:
    """By labeller: the one named in the row, else the file. Raises InputError."""
    labellers: dict[str, Answers] = {}
    for path in {sheet.resolve(): sheet for sheet in sheets}.values():
        is_blank = True
        for record in read_records(path, _COLUMNS):
            try:
                labeller, given = _read_row(record, key)
                if given:
                    _merge(labellers.setdefault(labeller or str(path), {}), given)
                    is_blank = False
            except InputError as error:
                raise InputError(error.code, f"{path}, line {record.line}: {error.detail}") from None
        if is_blank:
            say(f"{path} has no answers")
    if not labellers:
        raise InputError(
            "no_answers", "no sheet has an answer; fill same_event and same_topic with yes or no"
        )
    return labellers


def _read_row(record: Record, key: Mapping[str, Question]) -> tuple[str | None, Answers]:
    if record.error:
        raise InputError("invalid_record", record.error)
    cells = filled_cells(record.fields)
    given = {
        task: cell
        for task, column in LABEL_COLUMNS.items()
        if (cell := cells.get(column_key(column))) is not None
    }
    if not given:
        return None, {}
    name = str(cells.get("pair", "")).strip().lower()
    if name not in key:
        cause = (
            f"the pair `{name[:40]}` is not in this batch" if name else "the row has answers but no `pair`"
        )
        raise InputError("unknown_pair", cause)
    labeller = first_cell(cells, _LABELLER_COLUMNS)
    if labeller is None and column_keys(record.fields) & column_keys(_LABELLER_COLUMNS):
        raise InputError("no_labeller", "the row names no labeller; fill that column or remove it")
    answers = {(name, task): read_verdict(cell) for task, cell in given.items()}
    return None if labeller is None else read_name(labeller, "labeller").casefold(), answers


def _merge(answers: Answers, given: Answers) -> None:
    for (name, task), verdict in given.items():
        if answers.setdefault((name, task), verdict) != verdict:
            raise InputError(
                "conflicting_labels",
                f"this labeller gave the opposite {LABEL_COLUMNS[task]} for `{name}` before; "
                "if they are two people, add a `labeller` column",
            )
