"""What the labellers are asked, and the key that only the organiser sees."""

import hashlib
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from samestory.errors import InputError
from samestory.files import write_atomically
from samestory.tasks import Task
from samestory_training.corpus.selection import Candidate
from samestory_training.data.dataset import Document
from samestory_training.data.loading import load_dataset

LABEL_COLUMNS: dict[Task, str] = {"granular": "same_event", "abstract": "same_topic"}
STOCK_GOLDEN = Path(__file__).parents[1] / "golden"
KEY_FILE = "key.json"
FEWEST_GOLDEN = 3


@dataclass(frozen=True)
class Question:
    id: str
    a: Document
    b: Document
    bin: str
    proxy: float | None = None
    answers: Mapping[Task, bool] = field(default_factory=dict)  # known only for a golden question


_KEY = TypeAdapter(list[Question])


def questions_of(candidates: Sequence[Candidate], golden_file: Path, seed: int) -> list[Question]:
    """Golden questions get ids and dates like the others', so that neither gives them away."""
    real = [
        Question(_id(each.a, each.b), each.a, each.b, each.bin, round(each.proxy, 4)) for each in candidates
    ]
    answers: dict[tuple[Document, Document], dict[Task, bool]] = {}
    for task, pairs in load_dataset(golden_file, unsplit="train").pairs.items():
        for pair in pairs:
            answers.setdefault((pair.a, pair.b), {})[task] = pair.label
    if len(answers) < FEWEST_GOLDEN:
        raise InputError("too_few_pairs", f"{golden_file}: at least {FEWEST_GOLDEN} golden pairs are needed")
    chance, golden = random.Random(seed), []
    for (a, b), known in answers.items():
        date = a.published or b.published or chance.choice(real).a.published
        sides = (replace(side, published=side.published or date) for side in (a, b))
        golden.append(Question(_id(a, b, "golden"), next(sides), next(sides), "golden", answers=known))
    return real + golden


def save_key(questions: list[Question], batch: Path) -> None:
    with write_atomically(batch / KEY_FILE) as file:
        file.write(_KEY.dump_json(questions, indent=1).decode())


def load_key(batch: Path) -> dict[str, Question]:
    path = batch / KEY_FILE
    try:
        return {question.id: question for question in _KEY.validate_json(path.read_bytes())}
    except OSError as error:
        raise InputError(
            "no_key", f"cannot read {path}: {error.strerror}; name the folder that `corpus pairs` wrote"
        ) from None
    except ValidationError:
        raise InputError("damaged_key", f"{path} is not the key that `corpus pairs` wrote") from None


def _id(a: Document, b: Document, salt: str = "") -> str:
    # The letter keeps a spreadsheet from reading the id as a number.
    return "q" + hashlib.sha256("\0".join((salt, a.id, a.whole, b.id, b.whole)).encode()).hexdigest()[:12]
