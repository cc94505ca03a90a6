"""From filled sheets to a data folder that `train` accepts."""

import csv
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import orjson

from samestory.errors import InputError
from samestory.files import write_atomically
from samestory.progress import say
from samestory_training.corpus.asking.answers import Answers, Exam, read_answers
from samestory_training.corpus.asking.questions import LABEL_COLUMNS, Question, load_key
from samestory_training.corpus.asking.voting import Vote, count_votes, fleiss_kappa
from samestory_training.corpus.folders import make_empty_folder
from samestory_training.data.dataset import Document
from samestory_training.data.loading import load_dataset
from samestory_training.data.sufficiency import require_trainable


def write_labels(batch: Path, sheets: Sequence[Path], out: Path, pass_mark: float, fewest_votes: int) -> str:
    """Returns the report."""
    key = load_key(batch)
    report: list[str] = []
    trusted: list[Answers] = []
    for labeller, answers in read_answers(sheets, key).items():
        exam = Exam.of(answers, key)
        report.append(f"{labeller}: {exam}: {'kept' if exam.passes(pass_mark) else 'dropped'}")
        if exam.passes(pass_mark):
            trusted.append(answers)
    votes: list[Vote] = []
    for task, column in LABEL_COLUMNS.items():
        counted = count_votes(list(key.values()), trusted, task, fewest_votes)
        if any(vote.yes or vote.no for vote in counted):
            votes += counted
            report.append(f"{column}: {_tally(counted)}")
    if not any(vote.is_decided for vote in votes):
        raise InputError(
            "no_majority",
            f"no pair has a majority among {fewest_votes} or more votes (--min-votes); {'; '.join(report)}",
        )
    make_empty_folder(out)
    _write_data(votes, out)
    if unresolved := [vote for vote in votes if not vote.is_decided]:
        rows = ((v.question.id, LABEL_COLUMNS[v.task], v.outcome, v.yes, v.no) for v in unresolved)
        _write_csv(out / "unresolved.csv", ("pair", "question", "reason", "yes", "no"), rows)
        report.append(f"{len(unresolved):,} labels are left open: see {out / 'unresolved.csv'}")
    _warn_if_untrainable(out)
    return "\n".join(report)


def _tally(votes: Sequence[Vote]) -> str:
    outcomes = Counter(vote.outcome for vote in votes)
    kappa = fleiss_kappa([(vote.yes, vote.no) for vote in votes])
    return (
        f"{outcomes['yes']:,} yes, {outcomes['no']:,} no, {outcomes['tie']:,} tied, "
        f"{outcomes['too few votes']:,} with too few votes; "
        f"Fleiss' kappa {'undefined' if kappa is None else f'{kappa:.3f}'}"
    )


def _write_data(votes: Sequence[Vote], out: Path) -> None:
    labels = {(vote.question.id, vote.task): int(vote.outcome == "yes") for vote in votes if vote.is_decided}
    questions: dict[str, Question] = {vote.question.id: vote.question for vote in votes if vote.is_decided}
    documents = list(dict.fromkeys(side for each in questions.values() for side in (each.a, each.b)))
    # Ids from feeds are strangers' text, which has no place in a CSV file.
    names = {document: f"a{number}" for number, document in enumerate(documents, start=1)}
    with write_atomically(out / "articles.jsonl") as file:
        file.writelines(_article_line(document, name) for document, name in names.items())
    rows = (
        (
            names[each.a],
            names[each.b],
            each.a.split,
            *(labels.get((name, task)) for task in LABEL_COLUMNS),
            each.bin,
            name,
        )
        for name, each in questions.items()
    )
    _write_csv(out / "pairs.csv", ("a", "b", "split", *LABEL_COLUMNS.values(), "kind", "pair"), rows)


def _article_line(document: Document, name: str) -> str:
    record = {
        "id": name,
        "origin": document.id,
        "title": document.title,
        "text": document.text,
        "published": document.published.isoformat() if document.published else None,
        "section": document.topic,  # the feed's, not a labeller's, so `train` does not read it
        "split": document.split,
    }
    return orjson.dumps({field: value for field, value in record.items() if value}).decode() + "\n"


def _write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with write_atomically(path) as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows])


def _warn_if_untrainable(out: Path) -> None:
    dataset = load_dataset(out)
    for task in dataset.pairs:
        try:
            require_trainable([dataset], task)
        except InputError as error:
            say(f"not yet enough to train on: {error}")
